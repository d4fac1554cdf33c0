//! Gives each buffer that a dispatch needs one of the job's.

use anyhow::Result;

use super::asked::keys::{BufferKeys, DispatchKeys, Expect, Pair, Place, file_name};
use super::buffer::Use;
use super::dispatch::{COUNTER, Dispatch, Need};
use crate::shader::whole::Whole;
use crate::text::{listed_names, nearest};

/// For a shader by itself: a buffer for each need, under its best name that is free.
pub fn make_buffers(dispatch: &mut Dispatch) -> Vec<BufferKeys> {
    let mut all: Vec<BufferKeys> = Vec::new();
    for (place, need) in dispatch.needs.iter().enumerate() {
        // Names become files, and some file systems ignore case.
        let is_free = |name: &String| all.iter().all(|it| !it.name.eq_ignore_ascii_case(name));
        let name = need.names.iter().map(|it| file_name(it)).find(is_free);
        all.push(BufferKeys {
            name: name.unwrap_or_else(|| format!("buffer{place}")),
            place: dispatch.place.clone(),
            ..BufferKeys::default()
        });
        dispatch.buffers.push(place);
    }
    all
}

/// Whether a job has a buffer for something of these names.
pub fn has_buffer(names: &[String], bind: &[Pair], buffers: &[BufferKeys]) -> bool {
    let mut given = bind
        .iter()
        .map(|it| &it.name)
        .chain(buffers.iter().map(|it| &it.name));
    given.any(|name| names.contains(name))
}

pub fn bind(dispatch: &mut Dispatch, bind: &[Pair], buffers: &[BufferKeys]) -> Result<()> {
    let place_of = |name: &str| buffers.iter().position(|it| it.name == name);
    let nearest_buffer = |name: &str| match nearest(name, buffers.iter().map(|it| it.name.as_str()))
    {
        "" => String::new(),
        nearest => format!("; the nearest is `{nearest}`"),
    };
    let needs = &dispatch.needs;
    let mut bound = vec![None; needs.len()];
    for Pair { name, value, place } in bind {
        let buffer = place_of(value).ok_or_else(|| {
            place.refuse(format!(
                "`bind`: there is no buffer `{value}`{}",
                nearest_buffer(value)
            ))
        })?;
        match named(needs, name)[..] {
            [need] => bound[need] = Some(buffer),
            // The shader declares it, and doesn't use it.
            [] if dispatch.shader.whole.names.contains(name) => {}
            [] => {
                let nearest = nearest(name, needs.iter().map(|it| it.names[0].as_str()));
                return Err(place.refuse(format!("`bind`: the shader has no buffer `{name}`; the nearest is `{nearest}`")));
            }
            _ => return Err(place.refuse(format!("`bind`: `{name}` fits several of the shader's buffers; give a name, or a set and a binding as in \"1.0\""))),
        }
    }
    for (index, need) in needs.iter().enumerate() {
        let mut own_names = need
            .names
            .iter()
            .filter(|name| named(needs, name) == [index]);
        let buffer = bound[index].or_else(|| own_names.find_map(|name| place_of(name)));
        dispatch.buffers.push(buffer.ok_or_else(|| {
            let name = &need.names[0];
            dispatch.place.refuse(format!(
                "nothing is bound to the shader's `{name}`: add it to [buffers], or give it one with `bind = {{ {name} = \"BUFFER\" }}`{}",
                nearest_buffer(name)
            ))
        })?);
    }
    Ok(())
}

/// The needs that a name fits best.
fn named(needs: &[Need], name: &str) -> Vec<usize> {
    let places = |fits: &dyn Fn(&Need) -> bool| {
        Vec::from_iter((0..needs.len()).filter(|&it| fits(&needs[it])))
    };
    match places(&|it| it.names[0] == name) {
        by_first if !by_first.is_empty() => by_first,
        _ => places(&|it| it.names.iter().any(|it| it == name)),
    }
}

/// Whether a shader has this buffer in its source. With some defines, it may not use it.
pub fn is_declared(name: &str, keys: &[DispatchKeys], dispatches: &[Dispatch]) -> bool {
    let is_in = |whole: &Whole| whole.names.contains(name) && whole.entry_point != name;
    keys.iter()
        .flat_map(|it| &it.bind)
        .any(|it| it.value == name)
        || dispatches.iter().any(|it| is_in(&it.shader.whole))
}

/// None if no dispatch binds the buffer at this place. The first that does gives it its elements.
pub fn use_of(buffer: usize, dispatches: &[Dispatch]) -> Option<Use> {
    let mut found = None;
    for (index, dispatch) in dispatches.iter().enumerate() {
        let needs = dispatch.needs.iter().zip(&dispatch.buffers);
        for (need, _) in needs.filter(|(_, bound)| **bound == buffer) {
            let used = found.get_or_insert_with(|| Use {
                view: need.view.clone(),
                ..Use::none()
            });
            used.usage.add(&need.usage);
            let counter = format!("{}{COUNTER}", need.names[0]);
            used.is_appended |=
                need.usage.has_stores && dispatch.needs.iter().any(|it| it.names[0] == counter);
            used.invocations = used.invocations.max(dispatch.invocations());
            used.first_store = used.first_store.or(need.usage.has_stores.then_some(index));
            used.first_write = used.first_write.or(need.usage.writes().then_some(index));
        }
    }
    found
}

/// A flag may name a buffer as the job or a shader does.
pub fn expect(
    buffers: &mut [BufferKeys],
    dispatches: &[Dispatch],
    (flag, names): (&str, &[String]),
    expect: &Expect,
) -> Result<()> {
    for name in names.iter().map(|it| it.trim()) {
        let mut bound = dispatches
            .iter()
            .flat_map(|it| it.needs.iter().zip(&it.buffers));
        let place = (buffers.iter().position(|it| it.name == name)).or_else(|| {
            bound
                .find(|(need, _)| need.names.iter().any(|it| it == name))
                .map(|it| *it.1)
        });
        let Some(place) = place else {
            return Err(Place(flag.into()).refuse(format!(
                "there is no buffer `{name}`; the buffers are {}",
                listed_names(buffers.iter().map(|it| &it.name))
            )));
        };
        let own = &mut buffers[place].expect;
        if own
            .as_ref()
            .is_some_and(|it| !matches!(it, Expect::Any | Expect::AnyOrder))
        {
            return Err(Place(flag.into()).refuse(format!(
                "the job has an `expect` for `{name}`, which this would turn off; remove one of them"
            )));
        }
        *own = Some(expect.clone());
    }
    Ok(())
}

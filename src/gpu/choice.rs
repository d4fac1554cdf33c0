//! Which device to use.

use anyhow::{Result, bail};

use crate::error::bad_input;
use crate::model::device::info::{DeviceInfo, WantedDevice};

/// The index of the best usable device among those that match.
pub fn choose<'a>(
    devices: impl IntoIterator<Item = &'a DeviceInfo>,
    wanted: &WantedDevice,
) -> Result<usize> {
    let devices: Vec<_> = devices.into_iter().collect();
    let best = (0..devices.len())
        .filter(|&index| matches(&devices, index, wanted))
        .min_by_key(|&index| (devices[index].problem.is_some(), devices[index].limits.kind));
    match (best, wanted) {
        (Some(index), _) => match devices[index].problem {
            Some(problem) => bail!("{} can't be used: {problem}", devices[index].id.name),
            None => Ok(index),
        },
        (None, WantedDevice::Exactly(id)) => bail!("{} is no longer among the devices", id.name),
        (None, WantedDevice::Named(name)) if !devices.is_empty() => {
            let names = devices
                .iter()
                .enumerate()
                .map(|(index, device)| format!("{index}: {}", device.id.name));
            let names = names.collect::<Vec<_>>().join("; ");
            Err(bad_input(format!(
                "--device {name} matches none of: {names}"
            )))
        }
        (None, _) => bail!("no Vulkan device was found; install your GPU's driver"),
    }
}

fn matches(devices: &[&DeviceInfo], index: usize, wanted: &WantedDevice) -> bool {
    let device = &devices[index].id;
    match wanted {
        WantedDevice::Best => true,
        WantedDevice::Exactly(id) => device == id,
        WantedDevice::Named(name) => match name.parse::<usize>() {
            // A short number is an index, and a longer one a model, such as 4090.
            Ok(number) if number < devices.len().max(100) => number == index,
            _ => device.name.to_lowercase().contains(&name.to_lowercase()),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::device::Kind;
    use crate::model::device::info::Unusable;
    use crate::testing::device;

    fn machine() -> [DeviceInfo; 4] {
        let mut old = device("Old Card", Kind::Discrete);
        old.problem = Some(Unusable::TooOld);
        [
            device("llvmpipe", Kind::Cpu),
            old,
            device("Intel Xe", Kind::Integrated),
            device("GeForce RTX 4090", Kind::Discrete),
        ]
    }

    fn named(name: &str) -> Result<usize> {
        choose(&machine(), &WantedDevice::Named(name.into()))
    }

    #[test]
    fn the_best_usable_gpu_wins_unless_another_is_named() {
        assert_eq!(choose(&machine(), &WantedDevice::Best).unwrap(), 3);
        assert_eq!(choose(&machine()[..3], &WantedDevice::Best).unwrap(), 2);
        assert_eq!(
            ["0", "intel", "4090"].map(|name| named(name).unwrap()),
            [0, 2, 3]
        );
    }

    #[test]
    fn a_bad_choice_says_why() {
        let error = |name| named(name).unwrap_err().to_string();
        assert!(error("old").starts_with("Old Card can't be used: it has Vulkan 1.0"));
        assert!(error("9").contains("matches none of: 0: llvmpipe; 1: Old Card"));
    }

    #[test]
    fn a_device_that_is_gone_is_not_replaced_by_its_twin() {
        let mut twin = machine()[3].id.clone();
        assert_eq!(
            choose(&machine(), &WantedDevice::Exactly(twin.clone())).unwrap(),
            3
        );
        twin.uuid[0] += 1;
        assert!(choose(&machine(), &WantedDevice::Exactly(twin)).is_err());
    }
}

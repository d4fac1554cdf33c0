//! The threads behind the window: one runs the runner, and one watches kernel files.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use winit::event_loop::EventLoopProxy;

use super::Request;
use super::dashboard::{Machine, News};
use crate::gpu::device::Gpu;
use crate::model::settings::Mode;
use crate::model::settings::Settings;
use crate::run::outputs::Outputs;
use crate::run::{Event, Outcome, Runner};
use crate::shader::user;
use crate::stop::StopFlag;

const WATCH_EVERY: Duration = Duration::from_millis(200);

pub enum Message {
    News(News),
    /// A run has ended, or couldn't start.
    Ended(Mode, Box<Result<Outcome>>),
    /// Nothing can run on this machine.
    Broken(anyhow::Error),
    KernelChanged,
    Interrupted,
}

#[derive(Clone)]
struct Post(Sender<Message>, EventLoopProxy<()>);

impl Post {
    /// Once the window has closed, nobody is left to tell.
    fn send(&self, message: Message) {
        let _ = self.0.send(message);
        let _ = self.1.send_event(());
    }
}

pub struct Engine {
    pub messages: Receiver<Message>,
    runs: Sender<(Settings, Mode)>,
    /// Dropping it ends the watcher.
    alive: Sender<()>,
    stop: StopFlag,
    threads: [JoinHandle<()>; 2],
}

impl Engine {
    pub fn start(gpu: Arc<Gpu>, request: &Request, wake: EventLoopProxy<()>) -> Result<Self> {
        let ((post, messages), (runs, queued), (alive, dropped)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let (post, stop) = (Post(post, wake), StopFlag::default());
        let runner = {
            let (post, stop, settings, outputs) = (
                post.clone(),
                stop.clone(),
                request.settings.clone(),
                request.outputs.clone(),
            );
            move || {
                let work = || {
                    Runner::new(gpu, &settings, &stop)
                        .map(|runner| serve(&runner, &queued, &outputs, &post))
                };
                // Were the thread to die unheard, the window would show a run in progress for ever.
                let ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
                if let Err(error) = ended
                    .unwrap_or_else(|_| Err(anyhow::anyhow!("the runner crashed; this is a bug")))
                {
                    post.send(Message::Broken(error));
                }
            }
        };
        let (kernels, interrupt) = (request.settings.kernel.clone(), request.interrupt.clone());
        let watcher = move || watch(&kernels, &interrupt, &dropped, &post);
        let named = |name: &str| thread::Builder::new().name(name.into());
        Ok(Self {
            messages,
            runs,
            alive,
            stop,
            threads: [
                named("runner").spawn(runner)?,
                named("watcher").spawn(watcher)?,
            ],
        })
    }

    /// Starts a run. The one before it must have ended.
    pub fn run(&self, settings: Settings, mode: Mode) {
        self.stop.set(false);
        // If the runner is gone, it has said why.
        let _ = self.runs.send((settings, mode));
    }

    pub fn stop(&self) {
        self.stop.set(true);
    }

    /// Stops any run, waits until it has saved its results, and returns what wasn't yet heard.
    pub fn finish(self) -> Vec<Message> {
        self.stop();
        drop((self.runs, self.alive));
        for thread in self.threads {
            // A panic has been printed already.
            let _ = thread.join();
        }
        self.messages.try_iter().collect()
    }
}

fn serve(runner: &Runner, runs: &Receiver<(Settings, Mode)>, outputs: &Outputs, post: &Post) {
    let tools = &runner.builder.tools;
    let machine = Machine {
        device: runner.device.clone(),
        limits: runner.limits.clone(),
        tools: tools.versions(),
        dxc_problem: tools.dxc.clone().err(),
    };
    post.send(Message::News(News::Ready(Box::new(machine))));
    let mut has_timed = false;
    for (settings, mode) in runs {
        // Switching from the dashboard to capture frames must not replace saved timings.
        has_timed |= mode == Mode::Time;
        let outputs = if mode == Mode::Capture && has_timed {
            &Outputs::default()
        } else {
            outputs
        };
        let outcome = runner.run(&settings, mode, outputs, &mut |event| {
            post.send(Message::News(match event {
                Event::Progress { done, total, doing } => News::Progress {
                    done,
                    total,
                    doing: doing.to_owned(),
                },
                _ if mode == Mode::Capture => return,
                Event::Started(results) => News::Started(Box::new(results.clone())),
                Event::Case(record, module) => News::Case(
                    Box::new(record.clone()),
                    module.map(|module| Arc::clone(&module.words)),
                ),
            }));
        });
        post.send(Message::Ended(mode, Box::new(outcome)));
    }
}

/// Polls, which works on every file system, and for editors that save by renaming.
fn watch(kernels: &[PathBuf], interrupt: &StopFlag, dropped: &Receiver<()>, post: &Post) {
    let list = || {
        kernels
            .iter()
            .flat_map(|kernel| user::files_of(kernel))
            .collect::<Vec<_>>()
    };
    let stamps = |files: &[PathBuf]| -> Vec<Option<(u64, SystemTime)>> {
        files
            .iter()
            .map(|file| {
                file.metadata()
                    .and_then(|file| Ok((file.len(), file.modified()?)))
                    .ok()
            })
            .collect()
    };
    let mut files = list();
    let mut built = stamps(&files);
    let mut last = built.clone();
    while dropped.recv_timeout(WATCH_EVERY) == Err(RecvTimeoutError::Timeout) {
        if interrupt.is_raised() {
            return post.send(Message::Interrupted);
        }
        let now = stamps(&files);
        // Only once the files hold still, so that half a save is never compiled.
        if now != built && now == last {
            files = list();
            built = stamps(&files);
            post.send(Message::KernelChanged);
        }
        last = now;
    }
}

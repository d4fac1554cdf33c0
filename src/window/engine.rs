//! The thread that runs the runner behind the window, prints each run, and keeps the exit status.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use parking_lot::Mutex;

use super::dashboard::{Listings, Machine, Update};
use super::message::{Message, Post};
use super::request::Request;
use crate::console;
use crate::error::{Exit, is_success, status};
use crate::exec::supervised::{GpuLock, Supervised};
use crate::job::asked::request::Request as CheckRequest;
use crate::model::device::info::{DeviceId, WantedDevice};
use crate::model::outcome::notice::Notices;
use crate::model::program::Frame;
use crate::model::settings::{Mode, Settings};
use crate::output::outputs::Outputs;
use crate::output::saver::Saver;
use crate::results::file::Results;
use crate::run::Runner;
use crate::run::check::Check;
use crate::run::recorder::Event;
use crate::stop::{StopFlag, Stopped};
use crate::text::Width;
use crate::view::{check, terminal};

enum Order {
    Run(Box<Settings>, Mode),
    Check(Box<(CheckRequest, Settings)>),
    Quit { window_ended_well: bool },
}

#[derive(Clone)]
pub struct Engine {
    orders: Sender<Order>,
    stop: StopFlag,
    thread: Arc<Mutex<Option<JoinHandle<Result<Exit>>>>>,
}

impl Engine {
    pub fn start(
        device: DeviceId,
        request: &Request,
        gpu_lock: GpuLock,
        notices: Notices,
        post: Post,
    ) -> Result<Self> {
        let (orders, queued) = mpsc::channel();
        let stop = StopFlag::default();
        let settings = request.settings.clone();
        let worker = Worker {
            reporter: Reporter {
                post,
                prints_progress: request.capture,
            },
            saver: Saver::new(request.outputs, &notices),
            no_saver: Saver::new(&Outputs::default(), &notices),
            details: request.details,
            has_timed: false,
            is_capturing: false,
            exit: Ok(Exit::Success),
        };
        let executor = Supervised::new(
            WantedDevice::Exactly(device),
            &settings,
            gpu_lock,
            &stop,
            &notices,
        )
        .with_isa(!request.capture);
        let flag = stop.clone();
        let thread = thread::Builder::new()
            .name("runner".into())
            .spawn(move || {
                match Runner::start(Box::new(executor), &settings, &flag, &notices) {
                    Ok(runner) => worker.serve(runner, &queued),
                    // The window was closed before the runner was up.
                    Err(error) if error.is::<Stopped>() => Ok(Exit::Success),
                    Err(error) => Err(error),
                }
            })?;
        Ok(Self {
            orders,
            stop,
            thread: Arc::new(Mutex::new(Some(thread))),
        })
    }

    /// Starts a run. The one before it must have ended.
    pub fn run(&self, settings: Settings, mode: Mode) {
        self.stop.set(false);
        // If the thread is gone, it has said so.
        let _ = self.orders.send(Order::Run(Box::new(settings), mode));
    }

    /// The same for a check.
    pub fn check(&self, request: CheckRequest, settings: Settings) {
        self.stop.set(false);
        let _ = self
            .orders
            .send(Order::Check(Box::new((request, settings))));
    }

    pub fn stop(&self) {
        self.stop.set(true);
    }

    /// Stops any run, waits until it has saved its results, and says how the last one went.
    pub fn finish(&self, window_ended_well: bool) -> Result<Exit> {
        self.stop();
        let _ = self.orders.send(Order::Quit { window_ended_well });
        match self.thread.lock().take().map(JoinHandle::join) {
            Some(Ok(exit)) => exit,
            Some(Err(_)) => Err(anyhow!("the runner crashed; this is a bug")),
            None => Ok(Exit::Success),
        }
    }
}

struct Worker {
    reporter: Reporter,
    saver: Saver,
    /// Writes no file.
    no_saver: Saver,
    details: bool,
    has_timed: bool,
    /// Whether the last run was a good capture, which isn't over until its frames are.
    is_capturing: bool,
    exit: Result<Exit>,
}

impl Worker {
    fn serve(mut self, mut runner: Runner, orders: &Receiver<Order>) -> Result<Exit> {
        self.reporter.post.update(Update::Ready(Box::new(Machine {
            device: runner.device.clone(),
            tools: runner.builder.tools().clone(),
        })));
        for order in orders {
            match order {
                Order::Run(settings, mode) => self.run(&mut runner, &settings, mode),
                Order::Check(asked) => self.check(&mut runner, &asked.0, &asked.1),
                Order::Quit { window_ended_well } => {
                    if self.is_capturing && !self.has_timed {
                        self.saver.finish(window_ended_well);
                    }
                    break;
                }
            }
        }
        std::mem::replace(&mut self.exit, Ok(Exit::Success))
    }

    fn run(&mut self, runner: &mut Runner, settings: &Settings, mode: Mode) {
        // Switching from the dashboard to capture frames must not replace saved timings.
        self.has_timed |= mode == Mode::Time;
        let saver = match mode {
            Mode::Capture if self.has_timed => &mut self.no_saver,
            _ => &mut self.saver,
        };
        let ran = runner.run(settings, mode, saver, &mut |event| {
            self.reporter.pass_on(event, mode)
        });
        console::end_progress();

        let run = match ran {
            Ok(run) => run,
            Err(error) => return self.end(Err(error), None, None),
        };
        self.reporter.post.send(Message::FilesRead(run.reads));
        let mut exit = run.exit;
        let has_cases = !run.results.cases.is_empty();
        if has_cases {
            let width = Width::of(console::columns());
            let file = saver.json_file.as_deref();
            exit =
                console::print(terminal::render(&run.results, width, self.details, file)).and(exit);
        }
        self.is_capturing = mode == Mode::Capture && is_success(&exit);
        if !self.is_capturing {
            saver.finish(is_success(&exit));
        }

        // A capture, or a kernel that doesn't compile, leaves the last good results on show.
        let is_shown = has_cases && mode == Mode::Time && status(&exit) != Exit::BadInput;
        let results = is_shown.then(|| Box::new(run.results));
        if status(&exit) != Exit::Interrupted {
            return self.end(exit, results, run.frame);
        }
        // Closing the window or pressing Stop is no error, and clears no failure or error.
        let earlier = std::mem::replace(&mut self.exit, Ok(Exit::Success));
        self.end(run.tally.exit_so_far(), results, None);
        if status(&self.exit) != Exit::Wrong
            && matches!(status(&earlier), Exit::Wrong | Exit::Machine)
        {
            self.exit = earlier;
        }
    }

    fn check(&mut self, runner: &mut Runner, request: &CheckRequest, settings: &Settings) {
        let (post, mut reads) = (&self.reporter.post, BTreeSet::new());
        let check = Check {
            request,
            settings,
            executor: &mut *runner.executor,
            stop: &runner.stop,
            notices: &runner.notices,
            progress: &|done, total, doing| {
                let doing = doing.to_owned();
                post.update(Update::Progress { done, total, doing });
            },
            reads: &mut reads,
        };
        let outcome = match check.run() {
            Ok(checked) => {
                let report = Box::new(checked.report.clone());
                let printed = console::print(check::render(&report, Width::of(console::columns())));
                self.exit = printed.and(checked.exit());
                Some(Ok(report))
            }
            Err(error) if error.is::<Stopped>() => None,
            Err(error) => {
                let why = format!("{error:#}");
                self.exit = Err(error);
                Some(Err(why))
            }
        };
        post.send(Message::FilesRead(reads));
        post.update(Update::Checked(outcome));
        post.send(Message::Ended {
            frame: None,
            error: None,
        });
    }

    fn end(&mut self, exit: Result<Exit>, results: Option<Box<Results>>, frame: Option<Frame>) {
        let error = exit.as_ref().err().map(|error| format!("{error:#}"));
        self.exit = exit;
        self.reporter.post.update(Update::Ended {
            results,
            error: error.clone(),
        });
        let frame = frame.map(Box::new);
        self.reporter.post.send(Message::Ended { frame, error });
    }
}

struct Reporter {
    post: Post,
    /// Under `--capture` there is no dashboard to show it.
    prints_progress: bool,
}

impl Reporter {
    fn pass_on(&self, event: Event, mode: Mode) {
        match event {
            Event::Progress { done, total, doing } => {
                if self.prints_progress {
                    console::progress(done, total, doing);
                }
                let doing = doing.to_owned();
                self.post.update(Update::Progress { done, total, doing });
            }
            _ if mode == Mode::Capture => {}
            Event::Started(results) => self.post.update(Update::Started(Box::new(results.clone()))),
            Event::Case(record, case) => {
                let code = Listings {
                    spirv: case.built.main_module().map(|it| Arc::clone(&it.words)),
                    isa: case.pipeline.as_ref().and_then(|it| it.isa.clone()),
                };
                self.post
                    .update(Update::Case(Box::new(record.clone()), code));
            }
        }
    }
}

/// Were the thread to end unheard, the window would show a run in progress for ever.
impl Drop for Reporter {
    fn drop(&mut self) {
        self.post.send(Message::EngineGone);
    }
}

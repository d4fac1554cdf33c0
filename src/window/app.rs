//! The event loop: it passes the dashboard's actions to the engine, and the engine's updates back.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::event::{ElementState, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::keyboard::{Key, NamedKey};
use winit::window::WindowId;

use super::dashboard::{Action, Dashboard, FileTask, Update};
use super::dialog;
use super::ending::{self, Leave};
use super::engine::Engine;
use super::message::{Message, Post};
use super::request::Request;
use super::screen::Screen;
use super::watcher::Watcher;
use crate::capture::recipes;
use crate::capture::renderdoc::Trigger;
use crate::console;
use crate::exec::supervised::GpuLock;
use crate::gpu::present::presenter::Shown;
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::program::Frame;
use crate::model::settings::Mode;

/// Updates are drawn at most this often, and a window with no area is looked at this often.
const PACE: Duration = Duration::from_millis(100);

pub struct App<'a> {
    request: Request<'a>,
    post: Post,
    messages: Receiver<Message>,
    notices: Notices,
    dashboard: Dashboard,
    engine: Option<Engine>,
    screen: Option<Screen>,
    trigger: Option<Trigger>,
    watcher: Watcher,
    running: bool,
    /// The run or the check that starts once the engine is free.
    next: Option<Action>,
    /// Whether capture frames are shown, or are being prepared.
    wants_frames: bool,
    presented: u32,
    redraw_at: Option<Instant>,
    closing: bool,
    /// What closed the window, if it wasn't the user or the end of its work.
    failure: Option<anyhow::Error>,
}

impl<'a> App<'a> {
    pub fn new(mut request: Request<'a>, wake: EventLoopProxy<()>, leave: Leave) -> Result<Self> {
        let (post, messages) = Post::new(wake);
        let notices = printed_and_posted(post.clone());
        ending::set_up(leave, request.interrupt, &notices);
        let mut dashboard = Dashboard::new(request.settings.clone());
        dashboard.set_runs_are_saved(request.outputs.json.is_some());
        dashboard.set_baseline(request.baseline.take());
        let next = match (request.opened.take(), &request.options.check) {
            (Some(file), _) => {
                dashboard.open(file);
                None
            }
            (_, Some(path)) => {
                dashboard.open_check(path);
                dashboard.action.take()
            }
            _ if request.capture => Some(Action::Run(Mode::Capture)),
            _ => Some(Action::Run(Mode::Time)),
        };
        Ok(Self {
            trigger: request
                .options
                .renderdoc_frame
                .map(Trigger::new)
                .transpose()?,
            watcher: Watcher::start(
                dashboard.watched_files(),
                request.interrupt.clone(),
                post.clone(),
            )?,
            dashboard,
            next,
            wants_frames: request.capture,
            notices,
            request,
            post,
            messages,
            engine: None,
            screen: None,
            running: false,
            presented: 0,
            redraw_at: None,
            closing: false,
            failure: None,
        })
    }

    pub fn into_failure(self) -> Option<anyhow::Error> {
        self.failure
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let gpu_lock = GpuLock::default();
        let screen = Screen::open(event_loop, &self.request, gpu_lock.clone(), &self.notices)?;
        let (notices, post) = (self.notices.clone(), self.post.clone());
        let engine = Engine::start(screen.device(), &self.request, gpu_lock, notices, post)?;
        ending::watch_engine(&engine);
        ending::watch_window(&screen.window);
        self.engine = Some(engine);
        self.screen = Some(screen);
        Ok(())
    }

    fn fail(&mut self, error: anyhow::Error) {
        if !self.closing {
            (self.failure, self.closing) = (ending::diagnose(error), true);
        }
    }

    fn redraw_in(&mut self, delay: Duration) {
        let at = Instant::now().checked_add(delay);
        self.redraw_at = self.redraw_at.into_iter().chain(at).min();
    }

    fn act(&mut self, action: Action) {
        self.next = match action {
            Action::Run(_) | Action::Check => Some(action),
            Action::Stop => None,
            Action::OpenDialog(task) => return self.open_dialog(task),
        };
        self.wants_frames = self.next == Some(Action::Run(Mode::Capture));
        if let Some(engine) = &self.engine
            && self.running
        {
            engine.stop();
        }
    }

    fn open_dialog(&mut self, task: FileTask) {
        let post = self.post.clone();
        let waiting = thread::Builder::new()
            .spawn(move || post.update(Update::DialogClosed(task, dialog::ask(task))));
        if waiting.is_err() {
            self.dashboard.apply(Update::DialogClosed(task, None));
        }
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Update(update) => {
                if let (Update::Progress { done, total, .. }, Some(screen)) =
                    (&update, &self.screen)
                {
                    screen.show_progress(*done, *total);
                }
                self.dashboard.apply(update);
            }
            Message::Ended { frame, error } => {
                self.running = false;
                self.show_frame(frame.map(|frame| *frame), error)
                    .unwrap_or_else(|error| self.fail(error));
            }
            Message::EngineGone => self.go_on_without_engine(),
            Message::Interrupted => self.closing = true,
            Message::FilesRead(reads) => self.watcher.add(reads),
            Message::KernelChanged if self.dashboard.checked_file().is_some() => {
                self.act(Action::Check)
            }
            Message::KernelChanged => {
                self.dashboard.apply(Update::KernelChanged);
                self.act(Action::Run(match self.wants_frames {
                    true => Mode::Capture,
                    false => Mode::Time,
                }));
            }
        }
        self.redraw_in(PACE);
    }

    /// A saved run can be looked at on a machine that can't make one.
    fn go_on_without_engine(&mut self) {
        let only_looks = self.request.options.open.is_some() && !self.dashboard.is_ready();
        let engine = self.engine.as_ref().filter(|_| only_looks);
        match engine.map(|engine| engine.finish(false)) {
            Some(Err(error)) => {
                console::warn(format_args!("no new run can be made here: {error:#}"));
                self.dashboard.apply(Update::CantRun(format!("{error:#}")));
            }
            _ => self.closing = true,
        }
    }

    /// Acts on the end of a run, which has a frame if it was a capture in which a case passed.
    fn show_frame(&mut self, frame: Option<Frame>, error: Option<String>) -> Result<()> {
        let Some(screen) = self.screen.as_mut().filter(|_| !self.closing) else {
            return Ok(());
        };
        if frame.is_some() && self.wants_frames {
            screen.show(frame)?;
            console::note(recipes::describe(&self.dashboard.settings, false));
        } else if screen.shows_frames() {
            if let Some(error) = error {
                console::warn(format_args!("still showing the last good frames: {error}"));
            }
        } else if self.next.is_none() {
            self.wants_frames = false;
            // With no dashboard, there is nothing to show.
            self.closing = self.request.capture;
        }
        Ok(())
    }

    /// Ends the frames, or their preparation.
    fn leave_frames(&mut self) {
        self.act(Action::Stop);
        self.closing |= self.request.capture;
        if let Some(Err(error)) = self.screen.as_mut().map(|screen| screen.show(None)) {
            self.fail(error);
        }
        self.redraw_in(Duration::ZERO);
    }

    fn draw(&mut self) -> Result<()> {
        let Some(screen) = self.screen.as_mut().filter(|_| !self.closing) else {
            return Ok(());
        };
        if let Some(trigger) = &mut self.trigger
            && (screen.shows_frames() || !self.request.capture)
        {
            trigger.before_frame(self.presented);
        }
        let frames = self.request.options.frames;
        match screen.draw(&mut self.dashboard)? {
            None => {}
            Some((Shown::Busy, _)) => self.redraw_in(Duration::ZERO),
            Some((Shown::Hidden, _)) => self.redraw_in(PACE),
            Some((Shown::Yes, delay)) => {
                self.presented = self.presented.saturating_add(1);
                self.closing |= frames.is_some_and(|frames| self.presented >= frames);
                // Counted frames can't wait for input.
                self.redraw_in(if frames.is_some() {
                    Duration::ZERO
                } else {
                    delay
                });
            }
        }
        Ok(())
    }

    /// Does what a click, or a dialog that has closed, asks for.
    fn follow_dashboard(&mut self) -> Result<()> {
        if let Some(action) = self.dashboard.action.take() {
            self.act(action);
        }
        let files = self.dashboard.watched_files();
        if files != self.watcher.files {
            let (interrupt, post) = (self.request.interrupt.clone(), self.post.clone());
            self.watcher = Watcher::start(files, interrupt, post)?;
        }
        Ok(())
    }

    /// A kernel that hangs the GPU has it reset, which loses the window's device too.
    fn recover(&mut self, error: anyhow::Error) {
        let Some(screen) = self
            .screen
            .take_if(|screen| screen.can_reopen_after(&error))
        else {
            return self.fail(error);
        };
        // Were the window to go with the screen, a failure would look like the user closing it.
        let _window = Arc::clone(&screen.window);
        match screen.reopen() {
            Ok(screen) => {
                self.screen = Some(screen);
                self.notices.send(Notice::WindowDeviceLost);
                self.redraw_in(Duration::ZERO);
            }
            Err(error) => self.fail(error.context("the window's device can't be opened again")),
        }
    }

    fn start_next_run(&mut self) {
        // Not before the runner is up: stopping a run would stop its start-up too.
        if !self.dashboard.is_ready() || self.running {
            return;
        }
        let Some(engine) = &self.engine else { return };
        match self.next.take() {
            Some(Action::Run(mode)) => {
                self.dashboard.apply(Update::Starting);
                engine.run(self.dashboard.settings.clone(), mode);
                self.running = true;
            }
            Some(Action::Check) => {
                if let Some((request, settings)) = self.dashboard.start_check() {
                    engine.check(request, settings);
                    self.running = true;
                }
            }
            _ => return,
        }
        self.redraw_in(Duration::ZERO);
    }
}

fn printed_and_posted(post: Post) -> Notices {
    Notices::new(move |notice| {
        console::notice(&notice);
        post.update(Update::Notice(Box::new(notice)));
    })
}

fn is_escape(event: &WindowEvent) -> bool {
    let WindowEvent::KeyboardInput { event, .. } = event else {
        return false;
    };
    event.state == ElementState::Pressed && event.logical_key == Key::Named(NamedKey::Escape)
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            self.open(event_loop)
                .unwrap_or_else(|error| self.fail(error));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else {
            return;
        };
        match &event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closing = true,
            WindowEvent::RedrawRequested => self.draw().unwrap_or_else(|error| self.recover(error)),
            event if is_escape(event) && self.wants_frames => self.leave_frames(),
            event if screen.handle(event) => self.redraw_in(Duration::ZERO),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        while let Ok(message) = self.messages.try_recv() {
            self.receive(message);
        }
        self.follow_dashboard()
            .unwrap_or_else(|error| self.fail(error));
        if self.closing {
            return event_loop.exit();
        }
        self.start_next_run();
        let is_due = self.redraw_at.take_if(|at| *at <= Instant::now()).is_some();
        if let Some(screen) = &self.screen
            && is_due
        {
            screen.window.request_redraw();
        }
        event_loop.set_control_flow(
            self.redraw_at
                .map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
        );
    }

    /// The surface and the clipboard must go while the window system is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(engine) = &self.engine {
            engine.stop();
        }
        self.screen = None;
    }
}

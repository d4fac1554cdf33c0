//! The event loop: it passes the dashboard's wishes to the engine, and the engine's news back.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::keyboard::{Key, NamedKey};
use winit::window::WindowId;

use super::Request;
use super::dashboard::{Dashboard, News, Wish};
use super::engine::{Engine, Message};
use super::profilers::{self, RenderDocTrigger};
use super::screen::Screen;
use crate::console;
use crate::error::Exit;
use crate::gpu::presenter::Shown;
use crate::model::settings::Mode;
use crate::report::results::Status;
use crate::report::table;
use crate::run::{self, Outcome};
use crate::stop::Stopped;

/// News is drawn at most this often, and a window with no area is looked at again this often.
const PACE: Duration = Duration::from_millis(100);

pub struct App<'a> {
    request: Request<'a>,
    wake: EventLoopProxy<()>,
    dashboard: Dashboard,
    engine: Option<Engine>,
    screen: Option<Screen>,
    trigger: Option<RenderDocTrigger>,
    running: bool,
    /// The run that starts once the engine is free.
    next: Option<Mode>,
    presented: u32,
    redraw_at: Option<Instant>,
    closing: bool,
    /// How the last run went, or what closed the window.
    exit: Result<Exit>,
}

impl<'a> App<'a> {
    pub fn new(request: Request<'a>, wake: EventLoopProxy<()>) -> Result<Self> {
        Ok(Self {
            trigger: request
                .options
                .renderdoc_frame
                .map(RenderDocTrigger::new)
                .transpose()?,
            dashboard: Dashboard::new(request.settings.clone()),
            next: Some(if request.capture {
                Mode::Capture
            } else {
                Mode::Time
            }),
            request,
            wake,
            engine: None,
            screen: None,
            running: false,
            presented: 0,
            redraw_at: None,
            closing: false,
            exit: Ok(Exit::Success),
        })
    }

    /// Waits for the engine to save what it has, and gives the exit status.
    pub fn close(mut self) -> Result<Exit> {
        self.closing = true;
        for message in self.engine.take().map(Engine::finish).unwrap_or_default() {
            self.hear(message);
        }
        self.exit
    }

    fn fail(&mut self, error: anyhow::Error) {
        if !self.closing {
            (self.exit, self.closing) = (Err(error), true);
        }
    }

    fn redraw_in(&mut self, delay: Duration) {
        self.redraw_at = self
            .redraw_at
            .into_iter()
            .chain(Instant::now().checked_add(delay))
            .min();
    }

    fn grant(&mut self, wish: Wish) {
        self.next = if let Wish::Run(mode) = wish {
            Some(mode)
        } else {
            None
        };
        if let Some(engine) = self.engine.as_ref().filter(|_| self.running) {
            engine.stop();
        }
    }

    fn hear(&mut self, message: Message) {
        match message {
            Message::News(News::Progress { done, total, doing }) if self.request.capture => {
                console::progress(done, total, &doing)
            }
            Message::News(news) => self.dashboard.hear(news),
            Message::Ended(mode, outcome) => self.end_run(mode, *outcome),
            Message::Broken(error) => self.fail(error),
            Message::KernelChanged => {
                let frames =
                    self.request.capture || self.screen.as_ref().is_some_and(Screen::shows_frames);
                self.grant(Wish::Run(if frames { Mode::Capture } else { Mode::Time }));
            }
            Message::Interrupted => self.fail(Stopped.into()),
        }
        self.redraw_in(PACE);
    }

    fn end_run(&mut self, mode: Mode, outcome: Result<Outcome>) {
        self.running = false;
        console::end_progress();
        let (results, error, frame) = match outcome {
            Ok(Outcome {
                results,
                error,
                frame,
            }) => (
                Some(results).filter(|results| !results.cases.is_empty()),
                error,
                frame,
            ),
            Err(error) => (None, Some(error), None),
        };
        // A run that was cut short doesn't clear the one before it.
        let wrong = matches!(self.exit, Ok(Exit::Wrong))
            || results
                .as_ref()
                .is_some_and(|results| results.count(Status::Fail) > 0);
        let mut exit = match (error, &results) {
            // Closing the window or pressing Stop is no error.
            (Some(error), _) if error.is::<Stopped>() => {
                Ok(if wrong { Exit::Wrong } else { Exit::Success })
            }
            (Some(error), _) => Err(error),
            (None, Some(results)) => run::exit_of(results),
            (None, None) => Err(anyhow!("no case was selected")),
        };
        if let Some(results) = &results {
            exit = console::print(table::render(results)).and(exit);
        }
        let error = exit.as_ref().err().map(|error| format!("{error:#}"));
        let is_bad_input = exit
            .as_ref()
            .is_err_and(|error| Exit::of(error) == Exit::BadInput);
        let results = results
            .filter(|_| mode == Mode::Time && !is_bad_input)
            .map(Box::new);
        self.dashboard.hear(News::Ended {
            results,
            error: error.clone(),
        });

        if let (Some(screen), false) = (&mut self.screen, self.closing) {
            if frame.is_some() {
                console::note(profilers::recipes(&self.dashboard.settings));
                screen.show(frame);
            } else if let (Some(error), true) = (&error, screen.shows_frames()) {
                console::warn(format_args!("still showing the last good frames: {error}"));
            } else if self.request.capture && self.next.is_none() {
                // With no dashboard, there is nothing to show.
                (self.exit, self.closing) = (exit, true);
                return;
            }
        }
        if !self.closing || self.exit.is_ok() {
            self.exit = exit;
        }
    }

    fn draw(&mut self) -> Result<()> {
        let Some(screen) = self.screen.as_mut().filter(|_| !self.closing) else {
            return Ok(());
        };
        if let Some(trigger) = self
            .trigger
            .as_mut()
            .filter(|_| screen.shows_frames() || !self.request.capture)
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
        if let Some(wish) = self.dashboard.wish.take() {
            self.grant(wish);
        }
        Ok(())
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_some() {
            return;
        }
        let opened = Screen::open(event_loop, self.request.settings, !self.request.capture)
            .and_then(|screen| {
                self.engine = Some(Engine::start(
                    screen.gpu.clone(),
                    &self.request,
                    self.wake.clone(),
                )?);
                Ok(screen)
            });
        match opened {
            Ok(screen) => self.screen = Some(screen),
            Err(error) => self.fail(error),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else {
            return;
        };
        let escape = Key::Named(NamedKey::Escape);
        match &event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closing = true,
            WindowEvent::RedrawRequested => self.draw().unwrap_or_else(|error| self.fail(error)),
            WindowEvent::KeyboardInput {
                event:
                    KeyEvent {
                        logical_key,
                        state: ElementState::Pressed,
                        ..
                    },
                ..
            } if *logical_key == escape && screen.shows_frames() => {
                self.closing |= self.request.capture;
                screen.show(None);
                self.redraw_in(Duration::ZERO);
            }
            event if screen.handle(event) => self.redraw_in(Duration::ZERO),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        while let Some(message) = self
            .engine
            .as_ref()
            .and_then(|engine| engine.messages.try_recv().ok())
        {
            self.hear(message);
        }
        if self.closing {
            return event_loop.exit();
        }
        // Not before the runner is up: stopping a run would stop its start-up too.
        let is_free = self.dashboard.is_ready() && !self.running;
        if let (Some(engine), true, Some(mode)) = (&self.engine, is_free, self.next) {
            engine.run(self.dashboard.settings.clone(), mode);
            (self.running, self.next) = (true, None);
            self.dashboard.hear(News::Progress {
                done: 0,
                total: 1,
                doing: "starting".into(),
            });
            self.redraw_in(Duration::ZERO);
        }
        if let (Some(screen), Some(_)) = (
            &self.screen,
            self.redraw_at.take_if(|at| *at <= Instant::now()),
        ) {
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

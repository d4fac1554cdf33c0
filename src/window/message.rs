//! What the window's other threads tell its event loop.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, Sender};

use winit::event_loop::EventLoopProxy;

use super::dashboard::Update;
use crate::model::program::Frame;
use crate::shader::includes::FileRead;

pub enum Message {
    Update(Update),
    /// A run has ended, or couldn't start.
    Ended {
        frame: Option<Box<Frame>>,
        error: Option<String>,
    },
    /// Nothing can run on this machine. Joining the engine says why.
    EngineGone,
    /// The files that a run's builds looked for.
    FilesRead(BTreeSet<FileRead>),
    KernelChanged,
    Interrupted,
}

#[derive(Clone)]
pub struct Post {
    sender: Sender<Message>,
    wake: EventLoopProxy<()>,
}

impl Post {
    pub fn new(wake: EventLoopProxy<()>) -> (Self, Receiver<Message>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, wake }, receiver)
    }

    /// Once the window has closed, nobody is left to tell.
    pub fn send(&self, message: Message) {
        let _ = self.sender.send(message);
        let _ = self.wake.send_event(());
    }

    pub fn update(&self, update: Update) {
        self.send(Message::Update(update));
    }
}

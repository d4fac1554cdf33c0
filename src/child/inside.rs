//! A child process's link to the program that started it.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone)]
pub struct Replies(Arc<Mutex<BufWriter<File>>>);

impl Replies {
    pub fn send(&self, reply: &impl Serialize) {
        let mut pipe = self.0.lock();
        if rmp_serde::encode::write(&mut *pipe, reply).is_err() || pipe.flush().is_err() {
            die();
        }
    }
}

/// From here on, this process ends as soon as its parent does, whatever it is doing.
pub fn connect<Request: DeserializeOwned + Send + 'static>()
-> io::Result<(Receiver<Request>, Replies)> {
    let (request_pipe, reply_pipe) = take_pipes()?;
    #[cfg(windows)]
    tie_children_to_this_process().map_err(io::Error::other)?;
    let (received, requests) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut pipe = BufReader::new(request_pipe);
        while let Ok(request) = rmp_serde::from_read(&mut pipe) {
            let _ = received.send(request);
        }
        // The system closes the pipe however the parent ends.
        die();
    })?;
    Ok((
        requests,
        Replies(Arc::new(Mutex::new(BufWriter::new(reply_pipe)))),
    ))
}

/// The requests' pipe and the replies'. The standard streams get their usual meaning back, so
/// that what a layer prints is logged, and no tool that this process starts inherits a pipe.
#[cfg(unix)]
fn take_pipes() -> io::Result<(File, File)> {
    use std::os::fd::AsFd;
    let requests = io::stdout().as_fd().try_clone_to_owned()?;
    let replies = io::stdin().as_fd().try_clone_to_owned()?;
    nix::unistd::dup2_stdout(io::stderr())?;
    nix::unistd::dup2_stdin(File::open("/dev/null")?)?;
    Ok((requests.into(), replies.into()))
}

/// The requests' pipe and the replies'.
#[cfg(windows)]
fn take_pipes() -> io::Result<(File, File)> {
    use std::os::windows::io::AsHandle;
    let requests = io::stdout().as_handle().try_clone_to_owned()?;
    let replies = io::stdin().as_handle().try_clone_to_owned()?;
    Ok((requests.into(), replies.into()))
}

/// Windows has no groups to kill. It ends a job's processes when the job's last handle closes.
#[cfg(windows)]
fn tie_children_to_this_process() -> Result<(), win32job::JobError> {
    let mut limits = win32job::ExtendedLimitInfo::new();
    let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
    job.assign_current_process()?;
    std::mem::forget(job);
    Ok(())
}

/// Ends this process and the group that it leads, without the exit handlers of a stuck driver.
fn die() -> ! {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(nix::unistd::getpid(), nix::sys::signal::SIGKILL);
    std::process::exit(1)
}

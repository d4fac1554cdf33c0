//! A child process, as the program that supervises it sees it.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::process::{self, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wait_timeout::ChildExt;

use crate::stop::StopFlag;

/// How often a wait looks at the stop flag.
const POLL: Duration = Duration::from_millis(20);
/// A process that is stuck inside the kernel may not end even when it is killed.
const DEATH: Duration = Duration::from_secs(1);
const FITS_ANY_PIPE: usize = 2048;

#[derive(Debug)]
pub enum NoReply {
    Stopped,
    TimedOut,
    /// The process is gone. Holds its status, and the last line that it printed.
    Died(String),
}

/// Dropping it kills the process, and whatever that started.
pub struct Child<Reply> {
    /// None once it has been ended.
    process: Option<process::Child>,
    requests: Arc<PipeWriter>,
    replies: Receiver<Reply>,
    /// Gets one line, when the process's standard error closes.
    last_line: Receiver<String>,
}

/// This program, with `role` as its one argument.
pub fn command(role: &str) -> io::Result<Command> {
    let program = if cfg!(target_os = "linux") {
        // The link outlives a rebuild that replaces the binary.
        "/proc/self/exe".into()
    } else {
        std::env::current_exe()?
    };
    let mut command = Command::new(program);
    command.arg(role);
    // In a group of its own, it doesn't get the terminal's Ctrl-C and seem to have crashed.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            CREATE_NEW_PROCESS_GROUP,
        );
    }
    Ok(command)
}

impl<Reply: DeserializeOwned + Send + 'static> Child<Reply> {
    /// `on_line` gets each line that the process prints.
    pub fn spawn(
        mut command: Command,
        on_line: impl Fn(&str) + Send + 'static,
    ) -> io::Result<Self> {
        let (request_reader, request_writer) = io::pipe()?;
        let (reply_reader, reply_writer) = io::pipe()?;
        let (log_reader, log_writer) = io::pipe()?;
        // Replies hold megabytes, and each time that the pipe fills costs two wake-ups.
        #[cfg(target_os = "linux")]
        let _ = nix::fcntl::fcntl(&reply_writer, nix::fcntl::FcntlArg::F_SETPIPE_SZ(1 << 20));
        command
            .stdin(reply_writer)
            .stdout(Stdio::from(request_reader))
            .stderr(log_writer);

        let (received, replies) = mpsc::channel();
        let (logged, last_line) = mpsc::channel();
        let child = Self {
            process: Some(command.spawn()?),
            requests: Arc::new(request_writer),
            replies,
            last_line,
        };
        // Threads do the reading, so that no wait depends on the process being well.
        thread::Builder::new().spawn(move || read_replies(reply_reader, &received))?;
        thread::Builder::new().spawn(move || logged.send(read_log(log_reader, on_line)))?;
        Ok(child)
    }

    /// If the process is gone, the next [`Self::receive`] says so. A large request must get
    /// its reply before another is sent.
    pub fn send(&self, request: &impl Serialize) -> io::Result<()> {
        let bytes = rmp_serde::to_vec(request).map_err(io::Error::other)?;
        if bytes.len() <= FITS_ANY_PIPE {
            let _ = (&*self.requests).write_all(&bytes);
        } else {
            // This write would never end if the process were stuck.
            let pipe = Arc::clone(&self.requests);
            thread::Builder::new().spawn(move || (&*pipe).write_all(&bytes))?;
        }
        Ok(())
    }

    /// Whether it is alive, for one that owes no reply.
    pub fn is_waiting(&self) -> bool {
        matches!(self.replies.try_recv(), Err(TryRecvError::Empty))
    }

    /// Waits for the next reply, and takes the wait off `left`. Without one, the process is ended.
    pub fn receive(&mut self, left: &mut Duration, stop: &StopFlag) -> Result<Reply, NoReply> {
        // Waits are added up, since the clock also runs while this process is suspended.
        while !left.is_zero() && !stop.is_raised() {
            match self.replies.recv_timeout(POLL) {
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Timeout) => *left = left.saturating_sub(POLL),
                Err(RecvTimeoutError::Disconnected) => {
                    // A moment for it to finish dying, and for this process to see a signal
                    // that was sent to both.
                    thread::sleep(POLL);
                    let how = self.end();
                    stop.check().map_err(|_| NoReply::Stopped)?;
                    return Err(NoReply::Died(how));
                }
            }
        }
        self.end();
        Err(if stop.is_raised() {
            NoReply::Stopped
        } else {
            NoReply::TimedOut
        })
    }
}

impl<Reply> Child<Reply> {
    /// Gives a process that has been asked to end this long to do so. Returns its last replies.
    pub fn let_end(mut self, patience: Duration, stop: &StopFlag) -> Vec<Reply> {
        let mut left = patience;
        while let Some(process) = &mut self.process
            && !left.is_zero()
            && !stop.is_raised()
            && matches!(process.wait_timeout(POLL), Ok(None))
        {
            left = left.saturating_sub(POLL);
        }
        self.end();
        std::iter::from_fn(|| self.replies.recv_timeout(5 * POLL).ok()).collect()
    }

    /// Kills the process unless it has ended already, and says how it ended.
    fn end(&mut self) -> String {
        let Some(mut process) = self.process.take() else {
            return "ended earlier".into();
        };
        #[cfg(unix)]
        let _ = nix::sys::signal::killpg(
            nix::unistd::Pid::from_raw(process.id() as i32),
            nix::sys::signal::SIGKILL,
        );
        let _ = process.kill();
        let Ok(Some(status)) = process.wait_timeout(DEATH) else {
            return "it can't be ended".into();
        };
        match self.last_line.recv_timeout(5 * POLL) {
            Ok(line) if !line.is_empty() => format!("{status}, after printing \"{line}\""),
            _ => status.to_string(),
        }
    }
}

impl<Reply> Drop for Child<Reply> {
    fn drop(&mut self) {
        self.end();
    }
}

fn read_replies<Reply: DeserializeOwned>(pipe: PipeReader, replies: &Sender<Reply>) {
    let mut pipe = BufReader::new(pipe);
    while let Ok(reply) = rmp_serde::from_read(&mut pipe) {
        if replies.send(reply).is_err() {
            break;
        }
    }
}

/// Returns the last line that wasn't blank.
fn read_log(pipe: PipeReader, on_line: impl Fn(&str)) -> String {
    let mut last = String::new();
    for line in BufReader::new(pipe).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(line.trim_ascii_end());
        if !line.is_empty() {
            on_line(&line);
            last = line.into_owned();
        }
    }
    last
}

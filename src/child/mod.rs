//! Copies of this program, started as child processes to do what may crash or hang.
//!
//! Profilers and layers print in every process that they enter, even before `main`. So replies
//! travel on the one standard stream that nobody prints to: a child's standard input is the
//! *writing* end of a pipe, and its standard output is the *reading* end of the requests' pipe.

mod inside;
mod outside;

pub use inside::{Replies, connect};
pub use outside::{Child, NoReply, command};

//! Child processes, on pipes or at a pseudo-terminal. None outlives its test.

use std::{
    fs::File,
    io::{Read, Write},
    os::fd::OwnedFd,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

pub use rustix::process::Signal;
use rustix::{
    fs::{Mode, OFlags},
    process::{Pid, kill_process},
    pty::{self, OpenptFlags},
    termios::{self, LocalModes, Winsize},
};
use serde_json::Value;

use super::{PATIENCE, text, until};

pub struct Ended {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ended {
    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\nstdout: {}\nstderr: {}", self.out, self.err);
        self
    }

    /// Fails unless standard output is exactly one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        let parsed = serde_json::from_str(&self.out);
        parsed.unwrap_or_else(|cause| panic!("{cause}\nstdout: {}\nstderr: {}", self.out, self.err))
    }

    #[track_caller]
    pub fn refused(self, code: &str) -> String {
        let result = self.expect(1).json();
        assert_eq!(result["code"], code, "{result}");
        text(&result["message"]).to_owned()
    }
}

#[derive(Default)]
struct Collected {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: Option<JoinHandle<()>>,
}

impl Collected {
    fn from(mut stream: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let sink = bytes.clone();
        let reader = thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                sink.lock().unwrap().extend(&chunk[..length]);
            }
        });
        Self { bytes, reader: Some(reader) }
    }

    fn so_far(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock().unwrap()).into_owned()
    }

    fn whole(&mut self) -> String {
        self.reader.take().into_iter().for_each(|reader| reader.join().unwrap());
        self.so_far()
    }
}

pub struct Running {
    child: Child,
    input: Option<File>,
    out: Collected,
    err: Collected,
}

impl Running {
    pub const COLUMNS: u16 = 60;

    pub fn start(command: &mut Command) -> Self {
        Self::writing_to(command, Stdio::piped())
    }

    pub fn writing_to(command: &mut Command, output: impl Into<Stdio>) -> Self {
        let spawned = command.stdin(Stdio::piped()).stdout(output).stderr(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|cause| {
            panic!("{:?} must be installed for this test: {cause}", command.get_program())
        });
        Self {
            input: child.stdin.take().map(|pipe| OwnedFd::from(pipe).into()),
            out: child.stdout.take().map(Collected::from).unwrap_or_default(),
            err: Collected::from(child.stderr.take().unwrap()),
            child,
        }
    }

    /// All three streams are the terminal, whose output counts as standard output.
    pub fn at_terminal(mut command: Command) -> Self {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&ours, rustix::io::FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&ours).and_then(|()| pty::unlockpt(&ours)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let theirs =
            rustix::fs::open(pty::ptsname(&ours, []).unwrap(), flags, Mode::empty()).unwrap();
        let size = Winsize { ws_row: 24, ws_col: Self::COLUMNS, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&theirs, size).unwrap();
        let stream = || theirs.try_clone().unwrap();
        command.stdin(stream()).stdout(stream()).stderr(stream()).env("TERM", "xterm");
        let ours = File::from(ours);
        Self {
            child: command.spawn().unwrap(),
            out: Collected::from(ours.try_clone().unwrap()),
            err: Collected::default(),
            input: Some(ours),
        }
    }

    /// A program may refuse its input before it has read all of it.
    pub fn write(&mut self, input: impl AsRef<[u8]>) {
        self.input.as_mut().unwrap().write_all(input.as_ref()).ok();
    }

    #[track_caller]
    pub fn answer(&mut self, prompt: &str, typed: &str) {
        self.await_text(prompt);
        self.write(format!("{typed}\n"));
    }

    /// Types only once the terminal has stopped echoing.
    #[track_caller]
    pub fn answer_hidden(&mut self, prompt: &str, typed: &str) {
        self.await_text(prompt);
        let modes = || termios::tcgetattr(self.input.as_ref().unwrap()).unwrap().local_modes;
        self.until("echo is off", |_| !modes().contains(LocalModes::ECHO));
        self.write(format!("{typed}\n"));
    }

    pub fn output(&self) -> String {
        self.out.so_far()
    }

    /// The whole JSON lines so far.
    pub fn events(&self) -> Vec<Value> {
        let output = self.output();
        let lines = output.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn count_events(&self, field: &str, value: &str) -> usize {
        self.events().iter().filter(|event| event[field] == value).count()
    }

    #[track_caller]
    pub fn until(&self, what: &str, condition: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            let patient = start.elapsed() < PATIENCE;
            assert!(
                patient,
                "waited in vain until {what}:\n{}{}",
                self.output(),
                self.err.so_far()
            );
            thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    pub fn await_text(&self, part: &str) {
        self.until(&format!("{part:?} is printed"), |process| process.output().contains(part));
    }

    #[track_caller]
    pub fn await_event(&self, field: &str, value: &str) -> Value {
        self.until(&format!("{field} is {value}"), |process| {
            process.count_events(field, value) > 0
        });
        self.events().into_iter().find(|event| event[field] == value).unwrap()
    }

    pub fn stop(self, signal: Signal) -> Ended {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.finish()
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn finish(mut self) -> Ended {
        self.close_input();
        until("the process exits", || self.child.try_wait().unwrap().is_some());
        Ended {
            code: self.child.wait().unwrap().code(),
            out: self.out.whole(),
            err: self.err.whole(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

//! The command that the user typed: what it would do, and running it unchanged.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;

use kin_ask::line::{self, Deletion, Kuberc, Program, Reading};
use kin_iac::MAX_INPUT_BYTES;
use kin_source::{Handed, is_stdin};

use crate::exit::Outcome;
use crate::output::complain;

pub(super) struct Guarded {
    /// The program comes first.
    words: Vec<OsString>,
    /// Standard input, once kin has read it. The command gets the same bytes.
    stdin: Option<Arc<[u8]>>,
}

impl Guarded {
    pub(super) fn new(words: &[OsString]) -> Self {
        Self { words: words.into(), stdin: None }
    }

    pub(super) fn arguments(&self) -> &[OsString] {
        &self.words[1..]
    }

    /// Whichever kuberc file is in force, if any.
    pub(super) fn is_surely_harmless(&self) -> bool {
        let is_harmless = |kuberc: Kuberc| matches!(self.read_with(&kuberc), Reading::Harmless);
        is_harmless(Kuberc::default()) && self.kuberc_files().iter().all(|path| is_harmless(load(path)))
    }

    pub(super) fn read(&self) -> Reading {
        if self.is_surely_harmless() {
            return Reading::Harmless;
        }
        self.read_with(&self.kuberc_in_force())
    }

    fn read_with(&self, kuberc: &Kuberc) -> Reading {
        line::read(&self.texts(), &variable, kuberc)
    }

    fn texts(&self) -> Vec<String> {
        self.words.iter().map(|word| word.to_string_lossy().into()).collect()
    }

    fn is_kubectl(&self) -> bool {
        Program::named(&self.words[0].to_string_lossy()) == Some(Program::Kubectl)
    }

    fn kuberc_files(&self) -> Vec<PathBuf> {
        let home = std::env::home_dir();
        if self.is_kubectl() { Kuberc::files(&self.texts(), &variable, home.as_deref()) } else { Vec::new() }
    }

    /// That depends on the release, so kubectl is asked. A default that it passes over spares nothing.
    fn kuberc_in_force(&self) -> Kuberc {
        let lists_the_flag = |variable: &str, flag: Option<&Path>| {
            let mut options = self.program();
            options.arg("options").args(flag.iter().flat_map(|path| [Path::new("--kuberc"), *path]));
            let printed = options.env("KUBERC", variable).stdin(Stdio::null()).output();
            printed.is_ok_and(|printed| String::from_utf8_lossy(&printed.stdout).contains("--kuberc"))
        };
        let files = self.kuberc_files();
        if !files.iter().any(|path| path.exists()) || !lists_the_flag("off", None) {
            return Kuberc::default();
        }
        // One that heeds the variable fails if that names no file.
        let path = match &files[..] {
            [_, at_home] if lists_the_flag("/nonexistent/kuberc", None) => at_home,
            files => &files[0],
        };
        // It also fails on a faulty file that is named, where it would pass over one in the home folder.
        if path.is_file() && !lists_the_flag("", Some(path.as_path())) { Kuberc::unreadable() } else { load(path) }
    }

    /// Reads standard input, if the command would. The error says why kin cannot read what the command will.
    pub(super) fn take_input(&mut self, deletion: &Deletion) -> Result<(), String> {
        let kubeconfigs = std::env::var_os("KUBECONFIG").unwrap_or_default();
        let inputs: Vec<_> =
            deletion.inputs.iter().map(Into::into).chain(std::env::split_paths(&kubeconfigs)).collect();
        if inputs.iter().any(|path| !is_stdin(path) && is_pipe(path)) {
            return Err("a file of the command is a pipe, which can be read only once; `-f -` is safe".into());
        } else if inputs.iter().any(|path| is_stdin(path)) {
            let mut bytes = Vec::new();
            let read = io::stdin().take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
            // A part of the input must not reach the command.
            match read {
                Ok(size) if size <= MAX_INPUT_BYTES => self.stdin = Some(bytes.into()),
                Ok(_) => not_run(&format!("standard input exceeds the limit of {} MiB", MAX_INPUT_BYTES >> 20)),
                Err(error) => not_run(&format!("standard input: {error}")),
            }
        }
        Ok(())
    }

    pub(super) fn handed(&self) -> Handed {
        Handed {
            kubectl: self.is_kubectl().then(|| self.words[0].clone().into()),
            stdin: self.stdin.clone(),
            may_be_empty: false,
        }
    }

    /// The same program, without arguments.
    pub(super) fn program(&self) -> Command {
        Command::new(&self.words[0])
    }

    /// Starts a command of the same program, with the same input.
    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let Some(bytes) = self.stdin.clone() else { return command.spawn() };
        let mut child = command.stdin(Stdio::piped()).spawn()?;
        let mut input = child.stdin.take().expect("it is piped");
        // The command need not read it all.
        std::thread::spawn(move || input.write_all(&bytes).ok());
        Ok(child)
    }

    pub(super) fn start(&self) -> Child {
        self.spawn(self.program().args(self.arguments())).unwrap_or_else(|error| self.failed_to_start(&error))
    }

    /// Its input, output, terminal, signals and status are then its own.
    #[cfg(unix)]
    pub(super) fn become_it(&self) -> ! {
        use std::os::unix::process::CommandExt;

        self.failed_to_start(&self.program().args(self.arguments()).exec())
    }

    /// Windows cannot replace a process. Ctrl-C reaches both, and is the command's to act on.
    #[cfg(windows)]
    pub(super) fn become_it(&self) -> ! {
        let _ = crate::signals::on_interruption(|| {});
        end_as(self.start().wait().unwrap_or_else(|error| self.failed_to_start(&error)))
    }

    /// With the statuses that a shell gives.
    fn failed_to_start(&self, error: &io::Error) -> ! {
        complain("error", &format!("cannot run {}: {error}", self.words[0].display()));
        std::process::exit(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().into())
}

fn load(kuberc: &Path) -> Kuberc {
    // To read a pipe would be to take it from kubectl.
    match (!is_pipe(kuberc)).then(|| kin_source::open_text(kuberc).and_then(io::read_to_string)) {
        Some(Ok(text)) => Kuberc::parse(&text),
        Some(Err(error)) if error.kind() == ErrorKind::NotFound => Kuberc::default(),
        _ => Kuberc::unreadable(),
    }
}

fn is_pipe(path: &Path) -> bool {
    path != Path::new("/dev/null") && path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn not_run(why: &str) -> ! {
    complain("kin", &format!("not run: {why}"));
    std::process::exit(Outcome::GateTripped as i32)
}

/// Asks the command to end. The standard library can only kill it, which would leave a Helm release pending.
pub(super) fn terminate(child: &mut Child) {
    let asked = cfg!(unix) && kill("TERM", child.id()).status().is_ok();
    if !asked {
        let _ = child.kill();
    }
}

/// Ends kin as the command ended.
pub(super) fn end_as(status: ExitStatus) -> ! {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        die_of(signal);
    }
    std::process::exit(status.code().unwrap_or(1))
}

/// A shell breaks off a loop only if the signal has killed what it waited for.
pub(super) fn die_of(signal: i32) -> ! {
    // Only a new program is rid of kin's handlers.
    #[cfg(unix)]
    let _ = std::os::unix::process::CommandExt::exec(&mut kill(&signal.to_string(), std::process::id()));
    std::process::exit(128 + signal)
}

fn kill(signal: &str, process: u32) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &format!("kill -{signal} {process}")]);
    shell
}

//! A folder to run in, cut off from the user's git settings and environment.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox {
    home: TempDir,
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Sandbox { home: TempDir::new().unwrap() };
        fs::create_dir(sandbox.path("")).unwrap();
        sandbox
    }

    pub fn repository() -> Self {
        let sandbox = Sandbox::new();
        sandbox.git("init --initial-branch=main");
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(words.split_whitespace()).current_dir(self.path("")).env_clear();
        command.env("PATH", env::var_os("PATH").unwrap()).env("HOME", self.home.path());
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", self.home.path());
        command
    }

    pub fn try_git(&self, words: &str) -> Ran {
        let identity = "-c user.name=test -c user.email=test@example.invalid";
        Ran::of(&mut self.command("git", &format!("{identity} {words}")), "")
    }

    pub fn git(&self, words: &str) -> &Self {
        self.try_git(words).exits(0);
        self
    }

    pub fn git_with_input(&self, words: &str, input: &str) -> &Self {
        Ran::of(&mut self.command("git", words), input).exits(0);
        self
    }

    pub fn commit(&self) -> &Self {
        self.git("add --all").git("commit --message=change")
    }

    pub fn skew_command(&self, words: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_skew"), words)
    }

    pub fn skew(&self, words: &str) -> Ran {
        self.piped("", words)
    }

    pub fn skew_in(&self, folder: &str, words: &str) -> Ran {
        Ran::of(self.skew_command(words).current_dir(self.path(folder)), "")
    }

    pub fn piped(&self, input: &str, words: &str) -> Ran {
        Ran::of(&mut self.skew_command(words), input)
    }
}

impl Ran {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "no {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{}", self.all()))
    }
}

//! The packages, the GitHub Action and the pre-commit hook, installed outside the checkout. They need Python and npm.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, LazyLock, Mutex},
};

use serde_json::{Value, json};

use crate::{
    mock::{Mock, Reply, reply},
    monorepo::{make_three_edits, monorepo},
    sandbox::{Ran, Sandbox},
    schemas::*,
};

fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Its real path, since a version manager's stand-in may need the user's own home folder.
static PYTHON: LazyLock<String> = LazyLock::new(|| {
    Ran::of(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]), "").exits(0).stdout.trim().into()
});

static PACKAGES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages");
    let mut pack = Command::new(&*PYTHON);
    pack.arg(checkout("packaging/pack.py")).arg(env!("CARGO_BIN_EXE_skew")).arg(out);
    Ran::of(&mut pack, "").exits(0).stdout.lines().map(String::from).collect()
});

fn checks_a_schema(sandbox: &Sandbox, command: &Path) {
    sandbox.write("v1.avsc", order(&[ID])).write("v2.avsc", order(&[ID, COUNT]));
    Ran::of(&mut sandbox.command(command, "check v1.avsc v2.avsc"), "").exits(1).says("`count`");
    Ran::of(&mut sandbox.command(command, "check -"), &order(&[ID])).exits(0);
}

#[test]
fn the_wheel_installs_and_is_the_one_that_the_hook_asks_for() {
    let sandbox = Sandbox::new();
    let hook: toml::Table = fs::read_to_string(checkout("pyproject.toml")).unwrap().parse().unwrap();
    let wanted = hook["project"]["dependencies"][0].as_str().unwrap();
    let mut pip = sandbox.command(&*PYTHON, &format!("-m pip install --no-index --target site {wanted} --find-links"));
    Ran::of(pip.arg(Path::new(&PACKAGES[0]).parent().unwrap()), "").exits(0);
    checks_a_schema(&sandbox, &sandbox.path("site/bin/skew"));
}

#[test]
fn the_npm_packages_install_and_run() {
    let sandbox = Sandbox::new();
    sandbox.write("package.json", "{}");
    Ran::of(sandbox.command("npm", "install --offline --no-audit --no-fund").args(&PACKAGES[1..]), "").exits(0);
    let command = sandbox.path("node_modules/.bin/skew");
    checks_a_schema(&sandbox, &command);
    let installed = fs::read_dir(sandbox.path("node_modules")).unwrap().map(|entry| entry.unwrap().path());
    installed
        .filter(|path| path.join("skew").is_file() && !path.ends_with(".bin"))
        .for_each(|it| fs::remove_dir_all(it).unwrap());
    Ran::of(&mut sandbox.command(&command, "--version"), "").exits(2).says("optional dependencies");
}

/// A release to download, and pull request 7, which starts with more than a page of other people's comments.
fn github() -> (Mock, Arc<Mutex<Vec<String>>>) {
    let comments = Arc::new(Mutex::new(vec!["Looks good".to_owned(); 120]));
    let stored = comments.clone();
    let mock = Mock::new(move |request| {
        let mut comments = stored.lock().unwrap();
        let sent = || request.body.parse::<Value>().unwrap()["body"].as_str().unwrap().to_owned();
        let may_write = request.authorization.as_deref() == Some("Bearer writer");
        match (&*request.method, request.path.strip_prefix("/repos/shop/events/issues/")) {
            ("GET", None) if request.path.starts_with("/makers/skew/releases/download/v0.") => Reply {
                status: 200,
                header: "Content-Type: application/zip".into(),
                body: fs::read(&PACKAGES[0]).unwrap(),
            },
            ("GET", Some("7/comments")) => {
                let [size, page] =
                    ["per_page", "page"].map(|it| request.parameter(it).unwrap().parse::<usize>().unwrap());
                let all = comments.iter().enumerate().map(|(id, body)| json!({"id": id, "body": body}));
                reply(200, all.skip(size * (page - 1)).take(size).collect())
            }
            _ if !may_write => reply(403, json!({"message": "Resource not accessible by integration"})),
            ("POST", Some("7/comments")) => {
                comments.push(sent());
                reply(201, json!({}))
            }
            ("PATCH", Some(route)) => {
                comments[route.strip_prefix("comments/").unwrap().parse::<usize>().unwrap()] = sent();
                reply(200, json!({}))
            }
            _ => reply(404, json!({})),
        }
    });
    (mock, comments)
}

/// Runs the action's script as a runner would. Its files lie beside the repository.
fn action(repo: &Sandbox, github: &Mock, inputs: &[(&str, &str)]) -> Ran {
    let base = repo.try_git("rev-parse main").stdout;
    repo.write("../event.json", json!({"pull_request": {"number": 7, "base": {"sha": base.trim()}}}).to_string());
    let files = [("EVENT_PATH", "event.json"), ("OUTPUT", "output"), ("STEP_SUMMARY", "summary"), ("PATH", "path")];
    let mut script = repo.command(&*PYTHON, "-B");
    script.arg(checkout("packaging/action/run.py")).env("RUNNER_TEMP", repo.path("..")).env("PIP_NO_INDEX", "1");
    script.envs(files.map(|(name, file)| (format!("GITHUB_{name}"), repo.path(&format!("../{file}")))));
    script.env("GITHUB_SERVER_URL", &github.url).env("GITHUB_API_URL", &github.url);
    script.env("GITHUB_REPOSITORY", "shop/events").env("SKEW_REPOSITORY", "makers/skew");
    Ran::of(script.envs(inputs.iter().map(|(name, value)| (format!("INPUT_{name}"), value))), "")
}

#[test]
fn from_install_to_a_red_comment_that_stays_current() {
    let (repo, (github, comments)) = (monorepo(), github());
    let ours = || comments.lock().unwrap()[120..].to_vec();
    Ran::of(repo.command(&*PYTHON, "-m pip install --no-index --target ../site").arg(&PACKAGES[0]), "").exits(0);
    Ran::of(&mut repo.command(repo.path("../site/bin/skew"), "init"), "").exits(0);
    action(repo.commit(), &github, &[("TOKEN", "writer")]).exits(0);
    assert_eq!(ours(), [""; 0], "a pull request that changes no schema gets no comment");

    make_three_edits(&repo);
    action(&repo, &github, &[("TOKEN", "writer")])
        .exits(1)
        .says("::error file=libs/common/types.avsc")
        .never_says("writer\"");
    let [red] = &ours()[..] else { panic!("{:?}", ours()) };
    assert!(red.contains("## ❌") && red.contains("```diff") && red.chars().count() <= 6000, "{red}");
    assert!(repo.read("../summary").contains("## ❌") && repo.read("../output").ends_with("status=rejected\n"));
    action(&repo, &github, &[("TOKEN", "reader")]).exits(1).says("pull-requests: write");

    action(repo.git("revert --no-edit HEAD"), &github, &[("TOKEN", "writer")]).exits(0);
    assert!(matches!(&ours()[..], [green] if green.contains("## ✅")), "{:?}", ours());
    action(&repo, &github, &[("TOKEN", "writer"), ("AGAINST", "$(nowhere)")]).exits(2).says("no revision `$(nowhere)`");
    assert!(matches!(&ours()[..], [broken] if broken.contains("## ❌")), "{:?}", ours());
}

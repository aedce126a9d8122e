//! GET requests to one registry. This is the only code that uses the network.
//!
//! Credentials go only to the address that the user gave: no redirect is followed. No error quotes them, or the text
//! of an answer, which might repeat them.

use std::{
    env, fmt, fs,
    io::{self, ErrorKind},
    sync::Arc,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::Value;
use skew_model::text::code;
use ureq::{
    Agent, Body, Proxy,
    http::{HeaderValue, Response, Uri},
    tls::{PemItem, RootCerts, TlsConfig, parse_pem},
};

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);
const ANSWER_BYTES: u64 = 64 * 1024 * 1024;
const CREDENTIALS: &str = "SKEW_REGISTRY_USER and SKEW_REGISTRY_PASSWORD, or SKEW_REGISTRY_TOKEN";

pub struct Client {
    agent: Agent,
    base: String,
    authorization: Option<HeaderValue>,
    timeout: Duration,
}

/// A 403, which may concern only one subject.
#[derive(Debug)]
pub struct Forbidden(String);

impl fmt::Display for Forbidden {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "The registry answers {} with 403 Forbidden. These credentials are not allowed to read that.",
            self.0
        )
    }
}

impl std::error::Error for Forbidden {}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

impl Client {
    pub fn new(url: &str) -> Result<Self> {
        let base = url.trim().trim_end_matches('/');
        ensure!(!base.contains('@'), "Don't put credentials in the registry's URL. Set {CREDENTIALS}.");
        let uri = base.parse::<Uri>().ok().filter(|_| !base.contains(['?', '#']));
        let Some(scheme @ ("http" | "https")) = uri.as_ref().and_then(Uri::scheme_str) else {
            bail!("The registry's URL must start with https:// or http://, and have no query.");
        };
        let seconds =
            |text: String| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok().filter(|it| !it.is_zero());
        let timeout = variable("SKEW_REGISTRY_TIMEOUT").map_or(Some(DEFAULT_TIMEOUT), seconds);
        let timeout = timeout.context("SKEW_REGISTRY_TIMEOUT must be a number of seconds.")?;
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(timeout))
            .user_agent(concat!("skew/", env!("CARGO_PKG_VERSION")))
            .accept("application/vnd.schemaregistry.v1+json, application/json")
            // A proxy could read the credentials in a plain request.
            .proxy(Proxy::try_from_env().filter(|_| scheme == "https"))
            .tls_config(tls()?);
        Ok(Client { agent: config.build().new_agent(), base: base.into(), authorization: authorization()?, timeout })
    }

    /// `None` if the registry says that it has no such subject, version or setting.
    pub fn get(&self, route: &str) -> Result<Option<Value>> {
        let shown = code(format!("GET {}", route.split('?').next().unwrap_or(route)));
        let mut attempt = 1;
        let mut response = loop {
            let response = self.send(route).map_err(|error| self.unreachable(error, &shown))?;
            let status = response.status();
            if attempt == ATTEMPTS || status != 429 && !status.is_server_error() {
                break response;
            }
            let asked = response.headers().get("retry-after").and_then(|it| it.to_str().ok()?.parse().ok());
            thread::sleep(asked.map_or(FIRST_PAUSE * 2u32.pow(attempt - 1), Duration::from_secs).min(LONGEST_PAUSE));
            attempt += 1;
        };
        let status = response.status();
        let advice = match status.as_u16() {
            200..=299 => {
                let body = response.body_mut().with_config().limit(ANSWER_BYTES).read_to_vec();
                let json = serde_json::from_slice(&body.map_err(|error| self.unreachable(error, &shown))?).ok();
                return json
                    .map(Some)
                    .with_context(|| format!("The answer to {shown} is not JSON. Is this a schema registry?"));
            }
            404 if is_registrys_own_404(response.body_mut()) => return Ok(None),
            404 => "That is not a schema registry's answer. Check its URL; Apicurio's ends in /apis/ccompat/v7.".into(),
            300..=399 => "Skew follows no redirect, so give the final address.".into(),
            401 if self.authorization.is_some() => format!("It rejects the credentials: check {CREDENTIALS}."),
            401 => format!("It needs credentials: set {CREDENTIALS}."),
            403 => bail!(Forbidden(shown)),
            429 | 500.. => format!("Skew tried {ATTEMPTS} times."),
            _ => "Check the registry's URL.".into(),
        };
        bail!("The registry answers {shown} with {status}. {advice}")
    }

    fn send(&self, route: &str) -> Result<Response<Body>, ureq::Error> {
        let request = self.agent.get(format!("{}{route}", self.base));
        self.authorization.iter().fold(request, |request, value| request.header("authorization", value)).call()
    }

    fn unreachable(&self, error: ureq::Error, request: &str) -> anyhow::Error {
        if let ureq::Error::Timeout(_) = error {
            let seconds = self.timeout.as_secs_f64();
            return anyhow!(
                "The registry did not answer {request} in {seconds} s. SKEW_REGISTRY_TIMEOUT sets that limit."
            );
        }
        anyhow!("Cannot reach the registry at {}. {}", code(&self.base), in_plain_words(&error))
    }
}

/// A registry gives what it lacks a code from 40401 up. A wrong path gets a plain 404, and a wrong host anything.
fn is_registrys_own_404(body: &mut Body) -> bool {
    let answer = body.with_config().limit(ANSWER_BYTES).read_to_vec().unwrap_or_default();
    let code = serde_json::from_slice::<Value>(&answer).ok().and_then(|answer| answer["error_code"].as_u64());
    code.is_some_and(|code| (40401..40500).contains(&code))
}

fn in_plain_words(error: &ureq::Error) -> String {
    const NO_HOST: &str = "Its host name was not found. Check the URL.";
    const NO_LISTENER: &str = "Nothing accepts connections there. Check the host and the port.";
    const AUTHORITY: &str =
        "Its certificate is not trusted. For a private certificate authority, set SKEW_REGISTRY_CA_FILE.";
    const NO_TLS: &str = "No secure connection could be made. Check whether its URL starts with https:// or http://.";
    let of_tls = |error: &rustls::Error| match error {
        rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer) => AUTHORITY.into(),
        rustls::Error::InvalidCertificate(cause) => format!("Its certificate is not valid: {cause}."),
        _ => NO_TLS.into(),
    };
    let of_io = |error: &io::Error| match error.kind() {
        ErrorKind::ConnectionRefused => NO_LISTENER,
        ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable => "The network has no route to it.",
        ErrorKind::ConnectionReset
        | ErrorKind::ConnectionAborted
        | ErrorKind::BrokenPipe
        | ErrorKind::UnexpectedEof => "It closed the connection before it had answered.",
        // The standard library gives a failed lookup no kind of its own.
        _ if error.to_string().contains("lookup address") => NO_HOST,
        _ => "",
    };
    match error {
        ureq::Error::HostNotFound => NO_HOST.into(),
        ureq::Error::ConnectionFailed => NO_LISTENER.into(),
        ureq::Error::Protocol(_) => "Its answer is not HTTP. Check the port, and whether it needs https://.".into(),
        ureq::Error::Io(cause) => match (cause.get_ref().and_then(|it| it.downcast_ref()), of_io(cause)) {
            (Some(tls), _) => of_tls(tls),
            (None, "") => format!("The connection failed: {cause}."),
            (None, words) => words.into(),
        },
        other => format!("The request failed: {other}."),
    }
}

fn authorization() -> Result<Option<HeaderValue>> {
    let [user, password, token] = ["USER", "PASSWORD", "TOKEN"].map(|name| variable(&format!("SKEW_REGISTRY_{name}")));
    let text = match (user, password, token) {
        (None, None, None) => return Ok(None),
        (None, None, Some(token)) => format!("Bearer {}", token.trim()),
        (Some(user), Some(password), None) => format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))),
        _ => bail!("Set either {CREDENTIALS}."),
    };
    let mut value =
        HeaderValue::try_from(text).ok().context("SKEW_REGISTRY_TOKEN holds a character that no token has.")?;
    value.set_sensitive(true);
    Ok(Some(value))
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but is far less to compile than aws-lc")]
fn tls() -> Result<TlsConfig> {
    let config =
        TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let Some(path) = variable("SKEW_REGISTRY_CA_FILE") else { return Ok(config.build()) };
    let pem = fs::read(&path).with_context(|| format!("Cannot read SKEW_REGISTRY_CA_FILE, {}", code(&path)))?;
    let certificates = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    let certificates: Vec<_> = certificates.collect();
    ensure!(!certificates.is_empty(), "SKEW_REGISTRY_CA_FILE, {}, holds no certificate in PEM form.", code(&path));
    Ok(config.root_certs(RootCerts::new_with_certs(&certificates)).build())
}

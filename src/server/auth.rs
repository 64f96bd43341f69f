//! Who may see the lexicon: the bearer of the key or, where there is none, any client but a foreign web page.

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{self, HeaderValue, header};
use percent_encoding::percent_decode_str;
use subtle::ConstantTimeEq;

use super::problem::{Code, Problem};
use super::service::Service;

/// Lets a request pass if it bears the key.
pub async fn require_key(State(service): State<Arc<Service>>, request: Request) -> Result<Request, Problem> {
    let credentials = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let given =
        credentials.and_then(|text| text.split_once(' ')).filter(|(kind, _)| kind.eq_ignore_ascii_case("bearer"));
    match (given, &service.settings.api_key) {
        (Some((_, given)), Some(key)) if bool::from(given.trim().as_bytes().ct_eq(key.as_bytes())) => Ok(request),
        _ => Err(Problem::new(
            Code::Unauthorized,
            "Send the service's key as `Authorization: Bearer KEY`. A translation tool puts /key/KEY before /apy or \
             /tmserver in its URL.",
        )),
    }
}

/// Refuses a request that reached loopback under a public name, as a web page's does after DNS rebinding.
pub async fn require_own_host(State(service): State<Arc<Service>>, request: Request) -> Result<Request, Problem> {
    let host = request.headers().get(header::HOST).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    let is_local = !name.contains('.')
        || name.starts_with('[')
        || name.ends_with(".localhost")
        || name.parse::<Ipv4Addr>().is_ok();
    if is_local || service.settings.host_names.iter().any(|allowed| allowed.eq_ignore_ascii_case(name)) {
        return Ok(request);
    }
    Err(Problem::new(
        Code::Unauthorized,
        "The service does not answer under this host name. Add it to the setting host_names, or set api_key.",
    ))
}

/// Translation tools send no header, so their key is in the URL: as `/key/KEY/apy/…`, `/key/KEY/tmserver/…` or
/// `/apy/…?key=KEY`. Moves it to the header before anything else looks at the request.
pub fn lift_key_from_url<B>(request: &mut http::Request<B>) {
    let uri = request.uri();
    let key = if let Some(tail) = uri.path_and_query().and_then(|target| target.as_str().strip_prefix("/key/")) {
        let (key, rest) = tail.split_at(tail.find('/').unwrap_or(0));
        let is_tool = rest.starts_with("/apy/") || rest.starts_with("/tmserver/");
        let Some(rest) = rest.parse().ok().filter(|_| is_tool) else { return };
        let key = percent_decode_str(key).decode_utf8_lossy().into_owned();
        *request.uri_mut() = rest;
        key
    } else if uri.path().starts_with("/apy/")
        && let Some((_, key)) =
            super::extract::parameters(uri).flatten().find(|(name, key)| name == "key" && !key.is_empty())
    {
        key.into_owned()
    } else {
        return;
    };
    if let Ok(credentials) = HeaderValue::try_from(format!("Bearer {key}")) {
        request.headers_mut().insert(header::AUTHORIZATION, credentials);
    }
}

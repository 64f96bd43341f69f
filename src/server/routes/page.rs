//! The page at `/`, the API's description and its viewer at `/docs`, all from inside the binary.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::header;
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::routing::get;

use crate::server::problem::Problem;
use crate::server::service::Service;

/// Has the browser refuse any outside request, and any script that is not one of the files below.
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; \
                      frame-ancestors 'none'";

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 7] = [
    ("/", HTML, include_str!("../page/index.html")),
    ("/page/style.css", "text/css; charset=utf-8", include_str!("../page/style.css")),
    ("/page/main.js", SCRIPT, include_str!("../page/main.js")),
    ("/page/evidence.js", SCRIPT, include_str!("../page/evidence.js")),
    ("/page/shared.js", SCRIPT, include_str!("../page/shared.js")),
    ("/page/icon.svg", "image/svg+xml", include_str!("../page/icon.svg")),
    ("/docs", HTML, include_str!("../page/docs.html")),
];

static DESCRIPTION: LazyLock<String> = LazyLock::new(crate::server::openapi_yaml);

pub fn routes() -> Router<Arc<Service>> {
    let router = Router::new()
        .route("/openapi.yaml", get(async || file("application/yaml", &DESCRIPTION)))
        .route("/docs/", get(async || Redirect::permanent("../docs")))
        .route("/docs/{file}", get(swagger_ui));
    FILES.into_iter().fold(router, |router, (path, kind, text)| router.route(path, get(async move || file(kind, text))))
}

fn file(kind: &'static str, text: &'static str) -> Response {
    let headers =
        [(header::CONTENT_TYPE, kind), (header::CONTENT_SECURITY_POLICY, POLICY), (header::CACHE_CONTROL, "no-cache")];
    (headers, text).into_response()
}

async fn swagger_ui(name: Result<Path<String>, PathRejection>) -> Result<Response, Problem> {
    // Without the last setting, the viewer would send the description's address to a validator on the web.
    let config = utoipa_swagger_ui::Config::from("openapi.yaml").use_base_layout().validator_url("none");
    let found = name.ok().and_then(|name| utoipa_swagger_ui::serve(&name, config.into()).ok().flatten());
    let found = found.ok_or_else(super::not_found)?;
    let encoding = AppendHeaders(found.gzpipped.then_some((header::CONTENT_ENCODING, "gzip")));
    Ok(([(header::CONTENT_TYPE, found.content_type)], encoding, found.bytes).into_response())
}

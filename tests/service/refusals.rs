//! Every refusal is a problem that says what to do.

use std::io::Write;

use serde_json::json;

use crate::harness::{JSON, Reply, Server};

#[test]
fn the_frameworks_refusals_are_problems() {
    let server = Server::french(&[]);
    for route in ["/nowhere", "/v1", "/docs/nothing.js", "/docs/%ff", "/key/k", "/key/k/v1/models"] {
        server.get(route).refused(404, "not_found", "/docs");
    }
    for (request, allowed) in [("DELETE /v1/translate", "POST"), ("POST /health", "GET"), ("PUT /docs", "GET")] {
        let reply = server.request(request, &[], b"");
        reply.refused(405, "method_not_allowed", "Allow");
        assert!(reply.header("allow").unwrap().contains(allowed));
    }
    for headers in [&[][..], &["Content-Type: text/plain"]] {
        server.request("POST /v1/translate", headers, b"{}").refused(415, "unsupported_media_type", "application/json");
    }
}

#[test]
fn a_bad_body_is_explained() {
    let server = Server::french(&[]);
    let post = |body: &[u8]| server.request("POST /v1/translate", &[JSON], body);
    post(b"").refused(400, "malformed_request", "EOF");
    post(b"{\"words\": [\n\"a\",]}").refused(400, "malformed_request", "line 2");
    post(b"{\"words\": [\"\xe9t\xe9\"]}").refused(400, "malformed_request", "UTF-8");
    post(format!("{{\"words\": [{}", "\"a\",".repeat(9000)).as_bytes()).refused(400, "malformed_request", "EOF");
    post(br#"["chat"]"#).refused(422, "invalid_request", "object");
    post(br#"{}"#).refused(422, "invalid_request", "`words`");
    post(br#"{"words": ["a", 1]}"#).refused(422, "invalid_request", "words[1]");
    post(br#"{"words": [], "top": 1.5}"#).refused(422, "invalid_request", "top: expected a whole number");
    post(br#"{"words": [], "topp": 1}"#).refused(422, "invalid_request", "topp");
}

#[test]
fn a_bad_query_is_explained() {
    let server = Server::french(&[]);
    server.get("/v1/translate").refused(422, "invalid_request", "?word=");
    server.get("/v1/translate?word=%E9").refused(400, "malformed_request", "UTF-8");
    for bad in ["top=0", "top=x", "top=1&top=2", "min_confidence=NaN", "min_confidence=1.5", "explain=2", "wrod=a"] {
        let name = bad.split('=').next().unwrap();
        server.get(&format!("/v1/translate?word=a&{bad}")).refused(422, "invalid_request", name);
    }
}

#[test]
fn the_default_limits_are_exact_and_named() {
    let server = Server::french(&[]);
    let post = |words: usize, top: usize, timeout_ms: u32| {
        server.post("/v1/translate", json!({"words": vec!["chat"; words], "top": top, "timeout_ms": timeout_ms}))
    };
    post(10_000, 10, 60_000).ok();
    post(1000, 100, 60_000).ok();
    post(10_001, 1, 1000).refused(422, "limit_exceeded", "10000 (the setting max_words)");
    post(1, 101, 1000).refused(422, "limit_exceeded", "100 (the setting max_top)");
    post(1001, 100, 1000).refused(422, "limit_exceeded", "100000 (the setting max_candidates)");
    post(1, 1, 60_001).refused(422, "limit_exceeded", "60000 (the setting max_timeout_ms)");

    let padded = |bytes: usize| format!("{{\"words\":[]}}{}", " ".repeat(bytes - 12));
    server.request("POST /v1/translate", &[JSON], padded(2 << 20).as_bytes()).ok();
    for bytes in [(2 << 20) + 1, 16 << 20] {
        server.request("POST /v1/translate", &[JSON], padded(bytes).as_bytes()).refused(
            413,
            "body_too_large",
            "2097152",
        );
    }
}

#[test]
fn a_body_of_unstated_length_is_limited_too() {
    let server = Server::french(&["max_body_bytes=15"]);
    let mut stream = server.connect();
    let head = format!("POST /v1/translate HTTP/1.1\r\nHost: test\r\n{JSON}\r\nTransfer-Encoding: chunked\r\n\r\n");
    write!(stream, "{head}10\r\n{:16}\r\n", "").unwrap();
    Reply::read(&stream).refused(413, "body_too_large", "max_body_bytes");
}

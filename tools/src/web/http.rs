//! Connections, routes, and the guards that keep other sites out.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::{task, time};

use super::api::{self, Refusal};
use super::{Site, search};

pub(super) const MAX_BODY_BYTES: usize = 4 << 20;
const MAX_CONNECTIONS: usize = 64;
/// For the head of a request, and again for its body.
const PATIENCE: Duration = Duration::from_secs(20);

const POLICY: &str =
    "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// By path: the media type and the contents.
const FILES: [(&str, &str, &str); 9] = [
    (
        "/",
        "text/html; charset=utf-8",
        include_str!("page/index.html"),
    ),
    (
        "/style.css",
        "text/css; charset=utf-8",
        include_str!("page/style.css"),
    ),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/api.js", SCRIPT, include_str!("page/api.js")),
    ("/app.js", SCRIPT, include_str!("page/app.js")),
    ("/board.js", SCRIPT, include_str!("page/board.js")),
    ("/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/panels.js", SCRIPT, include_str!("page/panels.js")),
    ("/shapes.js", SCRIPT, include_str!("page/shapes.js")),
];

type Reply = Response<UnsyncBoxBody<Bytes, Infallible>>;

pub(super) async fn serve(listener: std::net::TcpListener, site: Arc<Site>) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let (listener, room) = (
        TcpListener::from_std(listener)?,
        Arc::new(Semaphore::new(MAX_CONNECTIONS)),
    );
    while let Ok(place) = Arc::clone(&room).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The system is short of something, and may not be in a moment.
            time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let site = Arc::clone(&site);
        let service = service_fn(move |request| respond(request, Arc::clone(&site)));
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(async move {
            // A browser may leave at any time.
            let _ = connection.await;
            drop(place);
        });
    }
    Ok(())
}

async fn respond(request: Request<Incoming>, site: Arc<Site>) -> Result<Reply, Infallible> {
    Ok(route(request, site).await.unwrap_or_else(|refusal| {
        let mut reply = json_reply(&json!({ "error": refusal.to_string() }));
        *reply.status_mut() = match refusal {
            Refusal::Foreign => StatusCode::FORBIDDEN,
            Refusal::NoRoute => StatusCode::NOT_FOUND,
            Refusal::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Refusal::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Refusal::Failed(_) => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        reply
    }))
}

async fn route(request: Request<Incoming>, site: Arc<Site>) -> Result<Reply, Refusal> {
    let (head, body) = request.into_parts();
    if !is_own(&head.headers, site.port) {
        return Err(Refusal::Foreign);
    }
    let answer: fn(&Site, &[u8]) -> Result<Value, Refusal> = match (head.method, head.uri.path()) {
        (Method::GET, "/api/games") => return Ok(json_reply(&site.menu.describe())),
        (Method::GET | Method::HEAD, path) => {
            let &(_, media, text) = FILES
                .iter()
                .find(|file| file.0 == path)
                .ok_or(Refusal::NoRoute)?;
            return Ok(reply(media, Full::from(text).boxed_unsync()));
        }
        (Method::POST, "/api/search") => {
            let reports = search::start(site, &read(body).await?).await?;
            return Ok(reply("application/x-ndjson", reports.boxed_unsync()));
        }
        (Method::POST, "/api/position") => api::position,
        (Method::POST, "/api/pdn/read") => api::read_pdn,
        (Method::POST, "/api/pdn/write") => api::write_pdn,
        _ => return Err(Refusal::NoRoute),
    };
    let body = read(body).await?;
    Ok(json_reply(
        &task::spawn_blocking(move || answer(&site, &body)).await??,
    ))
}

/// A foreign `Host` is another site's name pointed at this machine, and a foreign `Origin` its script.
fn is_own(headers: &HeaderMap, port: u16) -> bool {
    let is_this_server = |authority: &str| {
        let (name, given) = authority.rsplit_once(':').unwrap_or((authority, "80"));
        matches!(name, "127.0.0.1" | "localhost") && given.parse() == Ok(port)
    };
    let passes = |value: &HeaderValue, scheme| {
        value
            .to_str()
            .ok()
            .and_then(|it| it.strip_prefix(scheme))
            .is_some_and(is_this_server)
    };
    headers.contains_key(header::HOST)
        && headers
            .get_all(header::HOST)
            .iter()
            .all(|host| passes(host, ""))
        && headers
            .get_all(header::ORIGIN)
            .iter()
            .all(|origin| passes(origin, "http://"))
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let collected = time::timeout(PATIENCE, Limited::new(body, MAX_BODY_BYTES).collect()).await;
    Ok(collected
        .map_err(|_| Refusal::TooSlow)?
        .map_err(|_| Refusal::TooLarge)?
        .to_bytes())
}

fn json_reply(value: &Value) -> Reply {
    reply(
        "application/json",
        Full::from(value.to_string()).boxed_unsync(),
    )
}

fn reply(media: &'static str, body: UnsyncBoxBody<Bytes, Infallible>) -> Reply {
    let mut reply = Response::new(body);
    let headers = [
        (header::CONTENT_TYPE, media),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    reply
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    reply
}

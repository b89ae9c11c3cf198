//! The page's files, which are built into the binary.

macro_rules! files {
    ($($name:literal,)+) => {
        &[$(Asset { name: $name, content: include_str!(concat!("../../page/", $name)) }),+]
    };
}

const FILES: &[Asset] = files![
    "api.js",
    "credentials.js",
    "dom.js",
    "frame.js",
    "gaps.js",
    "graph/cards.js",
    "graph/diagram.js",
    "graph/family.js",
    "graph/layout.js",
    "graph/legend.js",
    "graph/viewport.js",
    "icon.svg",
    "icons.js",
    "index.html",
    "live.js",
    "main.js",
    "parts.js",
    "router.js",
    "search-box.js",
    "styles/base.css",
    "styles/frame.css",
    "styles/graph.css",
    "styles/manifest.css",
    "styles/views.css",
    "urls.js",
    "views/manifest.js",
    "views/object.js",
    "views/overview.js",
    "views/preview.js",
    "views/relations.js",
    "views/results.js",
    "views/sign-in.js",
    "words.js",
];

#[derive(Clone, Copy)]
pub(super) struct Asset {
    name: &'static str,
    pub(super) content: &'static str,
}

impl Asset {
    /// Each of the page's own URLs gets the same document, whose scripts read the path.
    pub(super) fn at(path: &str) -> Option<Self> {
        let is_view = ["/", "/search"].contains(&path) || path.starts_with("/object/");
        let name = if is_view { "index.html" } else { path.strip_prefix("/page/")? };
        FILES.iter().find(|file| file.name == name).copied()
    }

    pub(super) fn media_type(self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/html; charset=utf-8",
        }
    }
}

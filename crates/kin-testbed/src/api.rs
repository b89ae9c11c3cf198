//! A blocking JSON client. Objects are addressed by example: any value with an apiVersion, a kind and a name.

use std::borrow::Cow;
use std::time::Duration;

use http_body_util::BodyExt;
use hyper::body::Bytes;
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, HeaderName};
use serde_json::{Value, json};

use crate::build::plural;
use crate::transport::{Client, Error, block_on};
use crate::until;

const TIMEOUT: Duration = Duration::from_secs(120);
const JSON: &str = "application/json";
const MERGE_PATCH: &str = "application/merge-patch+json";
const AGGREGATED_DISCOVERY: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

/// One user's client for one server. Clones share their connections.
///
/// All but [`Api::call`] wait out a 429 and panic on any other refusal. Writes have the field manager `kin-testbed`.
#[derive(Clone)]
pub struct Api {
    pub(crate) client: Client,
    pub(crate) server: String,
    pub(crate) token: String,
}

/// What becomes of a deleted object's dependents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Propagation {
    Background,
    Foreground,
    Orphan,
}

/// A whole response, whatever its status.
#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub body: Bytes,
}

impl Reply {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.body)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("the reply is not JSON: {}", self.text()))
    }

    #[track_caller]
    fn accepted(&self, action: &str, path: &str) -> Value {
        assert!(self.status < 300, "cannot {action} {path}: {} {}", self.status, self.text());
        self.json()
    }
}

impl Api {
    /// Returns the object as stored, with the UID that the server gave it. A CRD is waited for until it is served.
    #[track_caller]
    pub fn create(&self, object: &Value) -> Value {
        let created = self.create_without_waiting(object);
        if object["kind"] == "CustomResourceDefinition" {
            self.wait_until_served(&created);
        }
        created
    }

    /// The object as it is now, or `None` if nothing has its name.
    #[track_caller]
    pub fn get(&self, object: &Value) -> Option<Value> {
        let path = path_of(object);
        let reply = self.call_patiently("GET", &path, JSON, None);
        (reply.status != 404).then(|| reply.accepted("get", &path))
    }

    /// The objects of a kind, each with its apiVersion and kind. An empty `namespace` means all of them.
    #[track_caller]
    pub fn list(&self, api_version: &str, kind: &str, namespace: &str) -> Vec<Value> {
        let path = collection_path(api_version, &plural(kind), namespace);
        let list = self.call_patiently("GET", &path, JSON, None).accepted("list", &path);
        let mut items: Vec<_> = elements(&list["items"]).cloned().collect();
        for item in &mut items {
            item["apiVersion"] = api_version.into();
            item["kind"] = kind.into();
        }
        items
    }

    #[track_caller]
    pub fn merge_patch(&self, object: &Value, patch: Value) -> Value {
        self.patch(&path_of(object), MERGE_PATCH, &patch)
    }

    #[track_caller]
    pub fn json_patch(&self, object: &Value, operations: Value) -> Value {
        self.patch(&path_of(object), "application/json-patch+json", &operations)
    }

    /// Merges `status` into the object's status, through the subresource.
    #[track_caller]
    pub fn patch_status(&self, object: &Value, status: Value) -> Value {
        self.patch(&format!("{}/status", path_of(object)), MERGE_PATCH, &json!({"status": status}))
    }

    /// Asks for the deletion, and does not wait for it.
    #[track_caller]
    pub fn delete(&self, object: &Value, propagation: Propagation) {
        let path = path_of(object);
        let options = json!({"propagationPolicy": format!("{propagation:?}")});
        self.call_patiently("DELETE", &path, JSON, Some(&options)).accepted("delete", &path);
    }

    /// Sends one request, and panics only if no whole response comes. `headers` replace the default ones.
    #[track_caller]
    pub fn call(&self, method: &str, path: &str, headers: &[(&str, &str)], body: Option<&Value>) -> Reply {
        match self.try_call(method, path, headers, body) {
            Ok(reply) => reply,
            Err(error) => panic!("no response to {method} {path}: {error:?}"),
        }
    }

    /// [`Api::call`] for a server that may be down, or cut the response short.
    pub fn try_call(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: Option<&Value>,
    ) -> Result<Reply, Error> {
        let mut request = hyper::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.server))
            .header(AUTHORIZATION, format!("Bearer {}", self.token))
            .header(CONTENT_TYPE, JSON)
            .header("user-agent", "kin-testbed")
            .body(body.map(Value::to_string).unwrap_or_default().into())?;
        for (name, value) in headers {
            request.headers_mut().insert(name.parse::<HeaderName>()?, value.parse()?);
        }
        let client = self.client.clone();
        let exchange = async move {
            let (head, body) = client.request(request).await?.into_parts();
            Ok(Reply { status: head.status.as_u16(), body: body.collect().await?.to_bytes() })
        };
        block_on(async { tokio::time::timeout(TIMEOUT, exchange).await? })
    }

    #[track_caller]
    pub(crate) fn create_without_waiting(&self, object: &Value) -> Value {
        let path = collection_of(object);
        self.call_patiently("POST", &path, JSON, Some(object)).accepted("create in", &path)
    }

    /// Waits until discovery names each served version of `crd`, and its watch cache answers lists.
    #[track_caller]
    pub(crate) fn wait_until_served(&self, crd: &Value) {
        let (group, plural) = (text(crd, "/spec/group"), text(crd, "/spec/names/plural"));
        for version in elements(&crd["spec"]["versions"]).filter(|version| version["served"] == true) {
            let version = text(version, "/name");
            let path = collection_path(&format!("{group}/{version}"), plural, "");
            until(&format!("{path} is served"), || {
                self.call("GET", &format!("{path}?resourceVersion=0"), &[], None).status == 200
                    && self.discovers(group, version, plural)
            });
        }
    }

    fn discovers(&self, group: &str, version: &str, plural: &str) -> bool {
        let discovery = self.call("GET", "/apis", &[("accept", AGGREGATED_DISCOVERY)], None).json();
        elements(&discovery["items"])
            .filter(|item| item["metadata"]["name"] == group)
            .flat_map(|item| elements(&item["versions"]))
            .filter(|item| item["version"] == version)
            .flat_map(|item| elements(&item["resources"]))
            .any(|item| item["resource"] == plural)
    }

    #[track_caller]
    fn patch(&self, path: &str, content_type: &str, patch: &Value) -> Value {
        self.call_patiently("PATCH", path, content_type, Some(patch)).accepted("patch", path)
    }

    /// A server answers 429 while the watch cache of a kind is filling.
    #[track_caller]
    fn call_patiently(&self, method: &str, path: &str, content_type: &str, body: Option<&Value>) -> Reply {
        let mut reply = Reply { status: 429, body: Bytes::new() };
        until(&format!("{method} {path} is not throttled"), || {
            reply = self.call(method, path, &[("content-type", content_type)], body);
            reply.status != 429
        });
        reply
    }
}

/// The URL path of an object, for [`Api::call`]. Its resource is the regular plural of its kind.
#[track_caller]
pub fn path_of(object: &Value) -> String {
    format!("{}/{}", collection_of(object), text(object, "/metadata/name"))
}

#[track_caller]
fn collection_of(object: &Value) -> String {
    let namespace = object["metadata"]["namespace"].as_str().unwrap_or_default();
    collection_path(text(object, "/apiVersion"), &plural(text(object, "/kind")), namespace)
}

fn collection_path(api_version: &str, resource: &str, namespace: &str) -> String {
    let root = if api_version.contains('/') { "apis" } else { "api" };
    match namespace {
        "" => format!("/{root}/{api_version}/{resource}"),
        _ => format!("/{root}/{api_version}/namespaces/{namespace}/{resource}"),
    }
}

#[track_caller]
fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_else(|| panic!("no {pointer} in {object}"))
}

fn elements(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

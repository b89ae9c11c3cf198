//! Large, regular clusters for benchmarks. The same settings always give the same objects.

mod application;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::thread;

use serde_json::Value;

use crate::Api;
use crate::build::{Scope, crd, namespace};

const WRITERS: usize = 8;
const KINDS_PER_GROUP: usize = 6;

/// A cluster of like applications, with their Namespaces and CRDs.
///
/// Application `i` is `app-<i>`, in Namespace `team-<i / applications_per_namespace>`. It has 20 objects, of which
/// 14 form its Deployment's tree.
#[derive(Clone, Copy, Debug)]
pub struct Synthetic {
    pub applications: usize,
    /// At least 1.
    pub applications_per_namespace: usize,
    /// At least 1. Every fifth custom kind is cluster-scoped and has no instances.
    pub custom_kinds: usize,
}

impl Synthetic {
    pub const OBJECTS_PER_APPLICATION: usize = 20;

    /// 50 applications to a Namespace, and 150 custom kinds.
    pub fn new(applications: usize) -> Self {
        Self { applications, applications_per_namespace: 50, custom_kinds: 150 }
    }

    /// The CRDs, the Namespaces and then each application, owners before dependents. They are made as they are needed.
    pub fn objects(self) -> impl Iterator<Item = Value> {
        let applications = (0..self.applications).flat_map(move |index| application::objects(self, index));
        self.crds().chain(self.namespaces()).chain(applications).map(|mut object| {
            object["metadata"]["creationTimestamp"] = "2026-03-02T09:00:00Z".into();
            object
        })
    }

    /// Writes one `List`, an item to a line. As in kubectl's output, its `kind` comes after its items.
    pub fn write_json(self, path: &Path) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        write!(file, r#"{{"apiVersion":"v1","items":["#)?;
        for (index, object) in self.objects().enumerate() {
            file.write_all(if index == 0 { b"\n" } else { b",\n" })?;
            serde_json::to_writer(&mut file, &object)?;
        }
        writeln!(file, "\n],\"kind\":\"List\"}}")?;
        file.flush()
    }

    /// Writes one `List` in block style, as `kubectl get -o yaml` does.
    pub fn write_yaml(self, path: &Path) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        writeln!(file, "apiVersion: v1\nitems:")?;
        for object in self.objects() {
            let style = serde_saphyr::ser_options! { prefer_block_scalars: false };
            serde_saphyr::to_io_writer_with_options(&mut file, &[object].as_slice(), style)
                .map_err(io::Error::other)?;
        }
        writeln!(file, "kind: List")?;
        file.flush()
    }

    /// Creates everything in a cluster, with the UIDs that its server gives. Run no workload controllers there: they
    /// would replace the ReplicaSets and Pods.
    pub fn create_in(self, api: &Api) {
        let prerequisites: Vec<_> = self.crds().chain(self.namespaces()).collect();
        in_parallel(prerequisites.len(), |index| drop(api.create_without_waiting(&prerequisites[index])));
        in_parallel(self.custom_kinds, |index| api.wait_until_served(&prerequisites[index]));
        in_parallel(self.applications, |index| create_family(api, application::objects(self, index)));
    }

    fn crds(self) -> impl Iterator<Item = Value> {
        (0..self.custom_kinds).map(|index| {
            let (group, kind) = custom_kind(index);
            crd(&group, &kind, if index % 5 == 4 { Scope::Cluster } else { Scope::Namespaced })
        })
    }

    fn namespaces(self) -> impl Iterator<Item = Value> {
        let first_applications = (0..self.applications).step_by(self.applications_per_namespace);
        first_applications.map(move |application| namespace(&self.namespace_of(application)))
    }

    fn namespace_of(self, application: usize) -> String {
        format!("team-{}", application / self.applications_per_namespace)
    }

    /// The group and kind of the `serial`th custom resource. The namespaced kinds take turns.
    fn kind_of_instance(self, serial: usize) -> (String, String) {
        let turn = serial % (self.custom_kinds - self.custom_kinds / 5);
        custom_kind(turn + turn / 4)
    }
}

fn custom_kind(index: usize) -> (String, String) {
    (format!("operator{}.example.com", index / KINDS_PER_GROUP), format!("Gadget{index}"))
}

/// Creates objects in order, pointing each reference at the UID that its owner was really given.
fn create_family(api: &Api, objects: Vec<Value>) {
    let mut real_uids = HashMap::<Value, Value>::new();
    for mut object in objects {
        let references = object.pointer_mut("/metadata/ownerReferences").and_then(Value::as_array_mut);
        for reference in references.into_iter().flatten() {
            reference["uid"] = real_uids[&reference["uid"]].clone();
        }
        real_uids.insert(object["metadata"]["uid"].clone(), api.create(&object)["metadata"]["uid"].take());
    }
}

fn in_parallel(count: usize, work: impl Fn(usize) + Sync) {
    let work = &work;
    thread::scope(|scope| {
        for first in 0..WRITERS {
            scope.spawn(move || (first..count).step_by(WRITERS).for_each(work));
        }
    });
}

mod docs;
mod lint;
mod support;
mod tree;

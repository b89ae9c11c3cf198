mod lint;
mod support;
mod tree;

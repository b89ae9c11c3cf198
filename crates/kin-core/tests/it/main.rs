mod changes;
mod show_model;

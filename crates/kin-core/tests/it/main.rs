mod show_model;

//! Settings: flags over `ANALOGON_*` variables over the TOML file over defaults.

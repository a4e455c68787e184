//! Tests on real folders and repositories.

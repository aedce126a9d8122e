//! Joins what a registry rejects with what happens to real messages.

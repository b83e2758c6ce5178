//! State machines and path finding.

#![forbid(unsafe_code)]

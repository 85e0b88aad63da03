//! `hookwright gate`.

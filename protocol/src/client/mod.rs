//! Drives other engines: the client side of each dialect.

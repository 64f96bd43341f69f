//! Mark-up and tables for machine translation decoders.

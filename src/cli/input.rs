//! The flags that say how to read lexicons, vocabularies and word lists.

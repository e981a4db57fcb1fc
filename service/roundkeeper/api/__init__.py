"""One list of operations, served as REST and as GraphQL."""

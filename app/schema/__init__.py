"""The GraphQL types and fields. Resolvers decide nothing."""

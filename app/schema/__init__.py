"""The GraphQL types and fields. Resolvers decide nothing."""

# Before any type mentions an enumeration.
from app.schema import enums as enums

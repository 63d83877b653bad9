"""The routes, by job. A route's docstring is its description in the OpenAPI document."""

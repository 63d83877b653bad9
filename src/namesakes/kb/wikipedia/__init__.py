"""The builder for Wikimedia dumps: files -> pieces -> Parquet parts -> joins -> entries."""

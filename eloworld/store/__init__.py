"""The database, through SQLAlchemy: its schema, writing runs and reading them back."""

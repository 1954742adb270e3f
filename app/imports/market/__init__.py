"""The market import, from files in the layout of transfermarkt-datasets."""

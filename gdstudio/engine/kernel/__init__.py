"""The compiled loops. Nothing here is compiled when the user types: a formula is data to them."""

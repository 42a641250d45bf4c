"""What a shot costs the server."""

"""The members' page, the admins' pages and the JSON API."""

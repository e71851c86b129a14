"""A group's two web links. Knowing one is all that it takes to use it."""

import secrets
from dataclasses import replace

from core.group import Group


def page_path(group: Group, admin: bool = False, renew: bool = False) -> str:
    """Made when it is first needed. Renewing it revokes the old one."""
    token = group.profile.admin_token if admin else group.profile.read_token
    if renew or not token:
        token = secrets.token_urlsafe(24)
        profile = group.profile
        group.profile = replace(profile, admin_token=token) if admin else replace(profile, read_token=token)
    return f"/{'admin' if admin else 'faq'}/{token}"

from bot.markup import rich_text


def test_members_html_stays_text_in_prose_code_and_links():
    html = rich_text('<b>a</b> `<i>` ```<u>``` https://a.example/?x=1&y="><s>')
    assert not [tag for tag in ("<b>", "<i>", "<u>", "<s>") if tag in html]
    assert '<a href="https://a.example/?x=1&amp;y="' in html

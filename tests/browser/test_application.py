from playwright.sync_api import expect

from tests.support.browser import PHONE, serious_findings, static_host, visit


def test_routes_are_filtered_and_lead_to_a_table_on_a_phone(browser, built_webshop):
    with (
        static_host(built_webshop.wiki / "site") as url,
        visit(browser, url + "routes.html", viewport=PHONE) as page,
    ):
        rows = page.locator(".wg-table tbody tr:visible")
        expect(rows).to_have_count(2)
        page.locator(".wg-filters [name=method]").select_option("POST")
        expect(rows).to_have_count(1)
        expect(page.locator(".wg-filters [role=status]")).to_have_text("1 of 2 routes")
        assert serious_findings(page) == []

        rows.get_by_role("link", name="orders", exact=True).click()
        expect(page.locator("h1")).to_have_text("orders")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert serious_findings(page) == []

        page.goto(url + "settings.html?words=timeout")
        expect(page.locator(".wg-as-terms > li:visible")).to_have_count(1)


def test_a_wide_data_model_is_a_list_on_a_phone(browser, repo):
    schema = (
        "CREATE TABLE audit.accounts (id int PRIMARY KEY);\nCREATE TABLE accounts (id int PRIMARY KEY);\n"
    )
    for number in range(12):
        parent = f"customer_documents_{number - 4}" if number >= 4 else "audit.accounts"
        schema += f"CREATE TABLE customer_documents_{number} (id int, parent_id int REFERENCES {parent});\n"
    repo.commit("Start", {"schema.sql": schema, "app.py": "def main(): ...\n"})
    assert repo.build().check()["broken"] == []
    with (
        static_host(repo.wiki / "site") as url,
        visit(browser, url + "data-model.html", viewport=PHONE) as page,
    ):
        expect(page.locator(".wg-diagram svg")).to_be_hidden()
        assert serious_findings(page) == []
        page.locator(".wg-diagram li").get_by_role("link", name="audit.accounts", exact=True).first.click()
        expect(page.locator("h1")).to_have_text("audit.accounts")

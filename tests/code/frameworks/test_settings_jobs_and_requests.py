"""Secrets stay hidden, jobs stay apart, and a request leads only where it goes."""

import pytest

from tests.code.frameworks.support import check_edges, check_jobs, check_settings, mapped

SERVER = "const app = require('express')();\napp.get('/api/users', function list() {});\n"


@pytest.mark.parametrize(
    "source",
    [
        "app.post('/hook/' + 'ghp_' + 'R4nD0mT0k3nV4lu3' + 'Zq8Xw7Yv6Uu5Tt4Ss3Rr', (req) => {});",
        "const BOT_TOKEN = 'R4n' + 'D0m';\napp.post(`/hook/${BOT_TOKEN}`, (req) => {});",
        "const a = process.env.HOOK_SECRET || 'R4n' + 'D0m';\napp.post(`/hook/${a}`, (req) => {});",
    ],
)
def test_a_secret_is_no_part_of_a_name(source):
    application = mapped({"app.js": SERVER + source})
    assert len(application.routes) == 2
    assert "R4nD0m" not in repr(application)


@pytest.mark.parametrize(
    "source",
    [
        "class S(BaseSettings):\n    password: str = Field('hun' + 'ter', alias='LOGIN')",
        "class S(BaseSettings):\n    login: SecretStr = 'hunter'",
        "db_password = os.getenv('LOGIN', 'hun' + 'ter')",
        "DB = {'PASSWORD': os.getenv('LOGIN', 'hun' + 'ter')}",
        "PASSWORD = 'hun' + 'ter'\nfallback = PASSWORD\nx = os.getenv('LOGIN', fallback)",
        "x = os.getenv('LOGIN', os.getenv('DB_PASSWORD', 'hun' + 'ter'))",
    ],
)
def test_a_secret_under_another_name_has_no_default(source):
    application = mapped({"app.py": "import os\nfrom pydantic import BaseSettings, Field\n" + source})
    assert application.by_id["setting:LOGIN"].default == ""


def test_defaults_as_they_are_commonly_written():
    application = mapped(
        {
            "config.js": """
const a = process.env.A ? parseInt(process.env.A, 10) : 5;
const b = parseInt(process.env.B) || 6;
const c = process.env.C === 'x' ? 1 : 2;
const d = process.env.TOKEN_EXPIRY_HOURS || 24;
""",
            "config.py": "from pydantic import BaseSettings\nclass S(BaseSettings):\n"
            "    west: float = -2.5\n    size: int = 10 * 1024  # bytes",
            "config/boot.rb": 'ENV["SET"] = "x"\nputs ENV["READ"] == "x"',
            "config/database.yml": 'a: <%= ENV.fetch("HOST") { "db" } %>\nb: <%= ENV["ZONE"] || "eu" %>\n'
            'c: <%= ENV.fetch("NAME", "dev") %>\nd: <%= ENV.fetch("NAME", "live") %>',
        }
    )
    check_settings(
        application,
        "A = 5\nB = 6\nC\nTOKEN_EXPIRY_HOURS = 24\nWEST = -2.5\nSIZE = 10 * 1024\n"
        "READ\nHOST = db\nZONE = eu\nNAME",
    )
    assert not any(each.is_secret for each in application.settings)


def test_a_description_is_the_text_that_belongs_to_the_setting():
    files = {
        ".env.example": "# App domain\n# The host that links use.\nDOMAIN=\n\n"
        "# For each provider in turn:\nONE=\nSCOPE=",
        "README.md": "| `SCOPE` | `openid profile email address` | Scopes to request |",
        "app.rb": "# Mount the cable elsewhere.\n# config.cable = nil\n\n"
        '# Force all access over SSL.\nx = ENV["SSL"]',
    }
    assert {each.name: each.description for each in mapped(files).settings} == {
        "DOMAIN": "App domain. The host that links use.",
        "ONE": "",
        "SCOPE": "Scopes to request",
        "SSL": "Force all access over SSL.",
    }


def test_a_description_goes_on_over_wrapped_lines():
    files = {
        ".env.example": "ROOT=\nCAPTCHA=\nPORT=\n",
        "README.md": "## ROOT\n\nIt is served at the root (e.g:\n*/shop*), unless set.\n**Default:** none\n\n"
        "## CAPTCHA\n\nTo keep bots out, set\n`CAPTCHA = True`.\n- Default: off\n\n"
        "## Others\n\n- `PORT`: The port on which\n  the server listens.\n  - Default: 80\n",
    }
    assert {each.name: each.description for each in mapped(files).settings} == {
        "ROOT": "It is served at the root (e.g: */shop*), unless set.",
        "CAPTCHA": "To keep bots out, set `CAPTCHA = True`.",
        "PORT": "The port on which the server listens.",
    }


def test_jobs_of_one_name_in_two_modules():
    task = "from celery import shared_task\n@shared_task\ndef clean(): ...\n"
    beat = "BEAT = {'x': {'task': 'mail.tasks.clean', 'schedule': 60}}"
    check_jobs(
        mapped({"mail/tasks.py": task, "shop/tasks.py": task, "settings.py": beat}),
        "mail.tasks.clean: scheduled -> clean [60]\nshop.tasks.clean: queued -> clean",
    )


def test_schedules_in_variables_and_files():
    job = "class {} < ApplicationJob\n  def perform\n  end\nend"
    files = {
        "cron.js": """
const cron = require('node-cron');
function digest() {}
function sync() {}
const TIMES = { daily: '0 7 * * *', weekly: '0 7 * * 1' };
['daily', 'weekly'].forEach((each) => { const when = TIMES[each]; cron.schedule(when, digest); });
const when = computed();
cron.schedule(when, sync);
""",
        "app/jobs/a.rb": job.format("ImportJob"),
        "app/jobs/b.rb": job.format("SweepJob"),
        "config/schedule.yml": 'import:\n  cron: "0 22 * * *"\n  class: ImportJob',
        "config/sidekiq.yml": ":concurrency: <%= 3 %>\n:scheduler:\n  :schedule:\n"
        "    SweepJob:\n      every: 1h",
    }
    check_jobs(
        mapped(files),
        """
        digest: scheduled -> digest [0 7 * * *; 0 7 * * 1]
        sync: scheduled -> sync
        ImportJob: scheduled -> ImportJob.perform [0 22 * * *]
        SweepJob: scheduled -> SweepJob.perform [every 1h]
        """,
    )


def test_a_request_leads_to_a_route_only_on_this_host():
    client = """
import axios from 'axios';
const github = axios.create({ baseURL: 'https://api.github.com' });
function getApiPath(path) { return withBase(clean(path)); }
function own() { fetch(`${process.env.API_URL}/api/users`); }
function helped() { fetch(getApiPath('users')); }
function based() { github.get('/users'); }
function named() { fetch(`${process.env.BILLING_URL}/api/users`); }
function spelt() { fetch('https://crm.example.com/api/users'); }
"""
    application = mapped({"app.js": SERVER, "client.js": client})
    check_edges(application, "REQUESTS", "route:", "own -> GET /api/users\nhelped -> GET /api/users")
    check_edges(application, "REQUESTS", "service:", "based -> api.github.com\nclient.js -> api.github.com")


def test_services_by_their_sdk_and_through_a_wrapper():
    files = {
        "pay.rb": "def pay\n  Stripe::Charge.create(1)\nend\ndef ask\n  ::OpenAI::Client.new\nend\n"
        "module Plaid\n  def self.x\n  end\nend\ndef own\n  Plaid.x\nend",
        "maps.py": "import httpx\ndef send(url): httpx.request('GET', url)\n"
        "def find():\n    url = 'https://maps.osm.org/search'\n    send(url)",
    }
    check_edges(mapped(files), "REQUESTS", "service:", "pay -> Stripe\nask -> OpenAI\nfind -> maps.osm.org")

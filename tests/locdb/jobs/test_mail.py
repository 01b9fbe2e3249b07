"""Mail goes to Django's test back end only."""

from smtplib import SMTPServerDisconnected

import pytest
from django.core.mail import EmailMessage
from django.utils import timezone

from locdb.jobs import mail
from locdb.jobs.models import Job
from locdb.jobs.running import take_turn

AT_ONCE = ">too-short\nMKT"


@pytest.fixture(autouse=True)
def mail_is_configured(settings, tmp_path):
    settings.SENDS_MAIL, settings.SITE_URL = True, "https://locdb.example.org"
    settings.LOCDB_HOME = tmp_path  # where rates are counted


def test_the_link_is_mailed_once_at_the_end_with_none_of_the_users_text(submit, new_fasta, mailoutbox):
    fasta = new_fasta(1).replace("s1", "buy-pills")
    job = submit(fasta, email="me@example.org").json()
    mail.send_due()
    assert not mailoutbox
    take_turn(quick=True)
    mail.send_due()
    mail.send_due()
    [sent] = mailoutbox
    assert sent.to == ["me@example.org"] and f"https://locdb.example.org/jobs/{job['id']}\n" in sent.body
    assert not any(word in sent.subject + sent.body for word in ("pills", fasta.split()[1], "testserver"))
    assert (Job.objects.get().email, Job.objects.get().client) == ("", "")


def test_a_mail_is_tried_again_when_the_server_is_back(submit, mailoutbox, monkeypatch):
    def fail(self):
        raise SMTPServerDisconnected

    submit(AT_ONCE, email="me@example.org")
    with monkeypatch.context() as patch:
        patch.setattr(EmailMessage, "send", fail)
        mail.send_due()
    mail.send_due()
    assert not mailoutbox
    Job.objects.update(turn=timezone.now())
    mail.send_due()
    assert len(mailoutbox) == 1


def test_mail_is_limited_by_recipient_and_by_client(submit):
    to_one = [submit(AT_ONCE, f"192.0.2.{n}", email=f"A.b+{n}@example.org").status_code for n in range(11)]
    from_one = [submit(AT_ONCE, "192.0.2.99", email=f"user{n}@example.org").status_code for n in range(21)]
    assert (to_one, from_one) == ([201] * 10 + [429], [201] * 20 + [429])
    assert submit(AT_ONCE, "192.0.2.99").status_code == 201


@pytest.mark.parametrize(
    "address",
    ["me", "a@example.org\nBcc: b@example.org", "a@example.org, b@example.org", '"a.b"@example.org'],
)
def test_only_a_plain_address_is_taken(submit, address):
    assert submit(AT_ONCE, email=address).json()["error"]["parameter"] == "email"

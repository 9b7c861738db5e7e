"""For mail_test.c: an aiosmtpd handler that writes each mail, as Python's parser reads it, to the file mail.txt."""

import email
import email.policy


class Handler:
    async def handle_RCPT(self, server, session, envelope, address, options):
        refusal = {"gone": "550 no such user", "busy": "451 try again later"}.get(address.split("@")[0])
        if not refusal:
            envelope.rcpt_tos.append(address)
        return refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.strict)
        with open("mail.txt", "w", encoding="utf-8", newline="") as out:
            print(f"{envelope.mail_from} > {' '.join(envelope.rcpt_tos)}", file=out)
            print(f"ascii={envelope.content.isascii()} tls={bool(session.ssl)}", file=out)
            for name, value in mail.items():
                print(f"{name}: {value}", file=out)
            for part in mail.walk():
                if not part.is_multipart():
                    print(f"{part.get_content_type()}=[{part.get_content()}]", file=out)
        return "250 OK"

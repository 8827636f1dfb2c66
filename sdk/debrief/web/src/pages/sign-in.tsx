import type { JSX } from "preact";
import { post } from "../api";
import { Banner } from "../parts/banner";
import { Field, Form, textsOf } from "../parts/form";
import { useTitle } from "../route";

export function SignInPage({ onSignIn }: { onSignIn: () => void }): JSX.Element {
  useTitle("Sign in");
  return (
    <>
      <Banner />
      <main>
        <section class="card narrow">
          <h1>Sign in</h1>
          <Form action="Sign in" onSubmit={(form) => post("sign-in", textsOf(form)).then(onSignIn)}>
            <Field label="Name">
              <input name="user" autocomplete="username" autocapitalize="none" required autofocus />
            </Field>
            <Field label="Password">
              <input name="password" type="password" autocomplete="current-password" required />
            </Field>
          </Form>
          <p class="quiet">
            No account, or forgotten the password? Ask whoever runs Davit at your centre.
          </p>
        </section>
      </main>
    </>
  );
}

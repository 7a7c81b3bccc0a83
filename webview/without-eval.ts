import * as z from 'zod';

// Zod tries `new Function` as each schema is built, which the content security policy reports. So this loads first.
z.config({ jitless: true });

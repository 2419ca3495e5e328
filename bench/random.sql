-- Random draws that repeat for a seed.
CREATE MACRO pick(n, salt, choices) AS CAST(hash(n, salt, {seed}) % choices AS BIGINT);
CREATE MACRO token(n, salt) AS md5(salt || n || '.{seed}');
CREATE MACRO during_2023(n, salt) AS 1672531200 + pick(n, salt, 365 * 86400);

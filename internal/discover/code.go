package discover

import (
	"context"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// codeChecker has the engine judge the SQL that a config's author wrote for one table.
type codeChecker struct {
	engine   *engine.Engine
	table    source.Table
	problems *diag.Problems
}

// checkCode also notes the type of each expression, and checks the columns that are summed.
func checkCode(ctx context.Context, e *engine.Engine, u *config.Unification, found source.Tables, problems *diag.Problems) error {
	for table, own := range found {
		c := codeChecker{e, own, problems}
		own.ExpressionTypes = map[string]sqltype.Type{}
		for _, condition := range u.Conditions(table) {
			typ, err := c.typeOf(ctx, condition, "where")
			if err != nil {
				return err
			}
			if typ != "" && typ.Kind() != sqltype.Boolean {
				problems.Add(condition.At, "compare it with something", "where must be true or false, and this is %s", typ.Lower())
			}
		}
		for _, part := range table.KeyParts() {
			typ, err := c.typeOf(ctx, part.Expression, "expression")
			if err != nil {
				return err
			}
			own.ExpressionTypes[part.Expression.SQL] = typ
			if shape, parts := typ.Parts(); typ != "" && !typ.IsKey() && (shape != sqltype.Array || !parts[0].Type.IsKey()) {
				problems.Add(part.Expression.At, "cast it", "an expression must give a text, an integer or an array of them, and this is %s", typ.Lower())
			}
		}
		found[table] = own
	}
	return checkSums(ctx, e, u, found, problems)
}

// typeOf returns "" for no code, and for code that the engine rejects.
func (c codeChecker) typeOf(ctx context.Context, code config.Code, what string) (sqltype.Type, error) {
	if code.SQL == "" {
		return "", nil
	}
	query := c.engine.SQL.Render("select type of code", struct{ Code, Table string }{code.Bracketed(), c.table.SQL()})
	typ, err := engine.Value[string](ctx, c.engine, engine.SQL(query))
	if engine.IsRefusal(err) && !engine.HasName(err, "PERMISSION_DENIED") {
		c.problems.Add(code.At, "", "the engine rejects this %s: %s", what, strings.Join(strings.Fields(err.Error()), " "))
		return "", nil
	}
	return sqltype.Type(typ), err
}
